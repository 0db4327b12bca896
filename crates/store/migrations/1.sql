-- Times are nanoseconds since the Unix epoch. Documents are JSON.

-- How far each log has been read. The key hashes the path, which may name a project.
CREATE TABLE logs (
    key    INTEGER PRIMARY KEY,
    cursor TEXT NOT NULL
) STRICT;

-- The session, agent and folder that many records share.
CREATE TABLE origins (
    id       INTEGER PRIMARY KEY,
    document TEXT NOT NULL UNIQUE
) STRICT;

-- Every prompt, call and journal entry of the evidence period, once, with its sightings.
CREATE TABLE records (
    id        INTEGER NOT NULL UNIQUE,
    at        INTEGER NOT NULL,
    position  INTEGER NOT NULL,
    origin    INTEGER NOT NULL,
    doubt     INTEGER NOT NULL,
    sightings TEXT NOT NULL
) STRICT;
CREATE INDEX records_by_time ON records (at);
CREATE INDEX records_by_origin ON records (origin);

-- The whole event, for the records that lie in the window.
CREATE TABLE events (
    record INTEGER NOT NULL UNIQUE,
    at     INTEGER NOT NULL,
    body   TEXT NOT NULL
) STRICT;
CREATE INDEX events_by_time ON events (at);

-- The sessions counted so far, by the hash of their id.
CREATE TABLE sessions (
    key INTEGER PRIMARY KEY,
    at  INTEGER NOT NULL
) STRICT;

-- Each pattern with its history and the user's decision.
CREATE TABLE patterns (
    id       TEXT PRIMARY KEY,
    document TEXT NOT NULL
) STRICT;

-- Totals, switches and other single documents.
CREATE TABLE documents (
    name     TEXT PRIMARY KEY,
    document TEXT NOT NULL
) STRICT;
