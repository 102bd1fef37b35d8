"""The database's numbered migrations. Add to the end; never edit one that has been released."""

APPLICATION_ID = 0x42524453  # "BRDS": tells our file from another program's.

MIGRATIONS = (
    f"""
    PRAGMA application_id = {APPLICATION_ID};

    -- One thing that somebody did. Its facts are committed together or not at all.
    CREATE TABLE actions (
        id     INTEGER PRIMARY KEY,
        key    TEXT NOT NULL UNIQUE,  -- Chosen by the sender, so that a repeat is recognised.
        at     TEXT NOT NULL,         -- For people to read. Order comes from facts.seq, never the clock.
        who    TEXT NOT NULL,
        reason TEXT NOT NULL
    );

    CREATE TABLE facts (
        seq      INTEGER PRIMARY KEY,
        action   INTEGER NOT NULL REFERENCES actions,
        stream   TEXT NOT NULL,       -- What it is about, such as evening/3 or tray/1/17.
        kind     TEXT NOT NULL,
        version  INTEGER NOT NULL,    -- Of this kind's body.
        body     TEXT NOT NULL,       -- JSON.
        checksum INTEGER NOT NULL     -- CRC-32 of the four columns above, with a space between each.
    );
    CREATE INDEX facts_by_stream ON facts (stream, seq);
    CREATE INDEX facts_by_kind ON facts (kind, stream, seq);
    CREATE INDEX facts_by_action ON facts (action);
    CREATE TRIGGER facts_are_not_changed BEFORE UPDATE ON facts
        BEGIN SELECT RAISE(ABORT, 'a fact is never changed'); END;
    CREATE TRIGGER facts_are_not_removed BEFORE DELETE ON facts
        BEGIN SELECT RAISE(ABORT, 'a fact is never removed'); END;

    -- Finds the facts that mention a deal, without reading every session.
    CREATE TABLE mentions (
        deal TEXT NOT NULL,
        seq  INTEGER NOT NULL REFERENCES facts,
        PRIMARY KEY (deal, seq)
    ) WITHOUT ROWID;

    -- What is kept but is not history: double-dummy tables by deal, and the key that signs table links.
    CREATE TABLE notes (
        name  TEXT PRIMARY KEY,
        value TEXT NOT NULL
    ) WITHOUT ROWID;
    """,
)
