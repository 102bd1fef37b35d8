"""Looking over a session: findings, rulings, history, travellers and publishing."""
