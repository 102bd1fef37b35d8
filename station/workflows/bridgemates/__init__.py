"""Running a session on Bridgemates, through the Data Connector.

Nothing is queued for sending. `Mirror` says what the Bridgemates hold, as far as the journal knows, and each
`Exchange` first takes what they have sent and then sends whatever still differs from the session. So a lost
request, a restart and an undo need no handling of their own: the next exchange finds the difference.
"""
