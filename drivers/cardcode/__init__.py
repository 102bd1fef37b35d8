"""Our own reader of the Jannersten bar code that bridge cards carry."""
