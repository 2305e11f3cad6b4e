-- Format 2 of the markbook, made from format 1. Every table has a primary key, by which mending.py knows its rows.

ALTER TABLE book ADD changes INTEGER NOT NULL DEFAULT 0;  -- rises with every write, so that pages can keep up

CREATE TABLE setting (
    name TEXT PRIMARY KEY,
    value
);
INSERT INTO setting VALUES ('letterbox', lower(hex(randomblob(24))));  -- see edits.py

-- Who was in the class when an assignment was set. Only they can fail to hand it in.
CREATE TABLE enrolment (
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
    pupil INTEGER NOT NULL REFERENCES pupil ON DELETE CASCADE,
    PRIMARY KEY (assignment, pupil)
);
CREATE INDEX enrolment_by_pupil ON enrolment (pupil);
INSERT INTO enrolment
    SELECT assignment.id, pupil.id FROM assignment JOIN pupil USING (class) WHERE status = 'listed';

ALTER TABLE essay ADD own_title TEXT;  -- its first line, or its row's title
ALTER TABLE essay ADD digest TEXT;     -- of what was handed in; NULL where that is still `text`
ALTER TABLE essay ADD is_ordinal INTEGER NOT NULL DEFAULT 0;  -- `source` only counts rows, and is nobody's number

-- The checker's findings. `role` is now 'correction', 'note' or 'praise'.
ALTER TABLE finding ADD source TEXT NOT NULL DEFAULT 'clsi';     -- the finder
ALTER TABLE finding ADD tentative INTEGER NOT NULL DEFAULT 0;    -- it reaches the pupil only if she accepts it
UPDATE finding SET role = 'correction' WHERE role = 'edit';

-- The teacher's own corrections, notes and praise. They may overlap.
CREATE TABLE own_finding (
    essay INTEGER NOT NULL REFERENCES essay ON DELETE CASCADE,
    key TEXT NOT NULL,                   -- chosen by the page
    role TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL CHECK (stop >= start),
    suggested TEXT,                      -- empty to delete; NULL to mark the place only
    type TEXT NOT NULL,                  -- empty unless it is a correction
    note TEXT NOT NULL,
    PRIMARY KEY (essay, key)
);
INSERT INTO own_finding
    SELECT essay, rowid, CASE type WHEN '' THEN 'note' ELSE 'correction' END, start, stop, suggested, type, note
    FROM correction;
DROP TABLE correction;

ALTER TABLE marking ADD draft TEXT;      -- a message: the drafted comment of a finished essay, as she left it

-- Each field of her work that has been set (see work.py), and the edit that last set it.
CREATE TABLE work (
    essay INTEGER NOT NULL REFERENCES essay ON DELETE CASCADE,
    field TEXT NOT NULL,
    version TEXT,                        -- the id of that edit
    value TEXT,                          -- JSON; NULL for a field that has a place of its own
    PRIMARY KEY (essay, field)
) WITHOUT ROWID;
INSERT INTO work SELECT essay, 'opened', NULL, 'true' FROM marking WHERE version > 0;
-- A finished essay keeps the findings that format 1 showed: not those silenced, nor those under her own.
INSERT INTO work
    SELECT essay, 'finished', NULL, json_object('drafted', json('true'), 'findings', json((
        SELECT json_group_array(id) FROM finding
        WHERE finding.essay = marking.essay AND (decision IS NOT NULL OR (
            signature NOT IN (SELECT signature FROM finding WHERE decision = 'rejected')
            AND NOT EXISTS (
                SELECT 1 FROM own_finding AS own
                WHERE own.essay = finding.essay AND own.start < finding.stop AND finding.start < own.stop))))))
    FROM marking WHERE version > 0 AND (mark IS NOT NULL OR comment IS NOT NULL);

-- The edits that have been taken, so that one which is sent again is not taken twice.
CREATE TABLE receipt (edit TEXT PRIMARY KEY) WITHOUT ROWID;

-- The second reader's draft of a comment: see reviews.py.
CREATE TABLE review (
    essay INTEGER PRIMARY KEY REFERENCES essay ON DELETE CASCADE,
    basis TEXT NOT NULL,                 -- a digest of what was asked
    content TEXT NOT NULL,               -- a line for each point
    reader TEXT,                         -- the language model that rated it,
    question TEXT,                       -- what that was asked,
    rating TEXT                          -- and its `Rating`, as JSON
);

-- Her bank of phrases.
CREATE TABLE phrase (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL UNIQUE
);

-- What can be undone: see mending.py.
CREATE TABLE mend (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    made TEXT NOT NULL,                  -- when, in UTC
    what TEXT NOT NULL                   -- a message
);
CREATE TABLE step (
    id INTEGER PRIMARY KEY,
    mend INTEGER NOT NULL REFERENCES mend ON DELETE CASCADE,
    kind TEXT NOT NULL,                  -- 'insert', or for each cell 'update' or 'delete'
    tab TEXT NOT NULL,
    key TEXT NOT NULL,                   -- JSON: the row's primary key
    col TEXT,
    was,
    now
);
CREATE INDEX step_by_mend ON step (mend);

-- A suggestion's spans now count in the whole text, so the machine makes them again.
DELETE FROM suggestion;
DELETE FROM fit;

-- Rubrics and second drafts. Her marks by trait, her waivers and her stars are fields of `work`.
ALTER TABLE assignment ADD rubric TEXT;  -- JSON, in the shape of a rubric file
ALTER TABLE assignment ADD first_draft INTEGER REFERENCES assignment ON DELETE SET NULL;
ALTER TABLE suggestion ADD traits TEXT;  -- JSON: a score for each trait's name

-- Handwriting: see pages.py. `essay.text` is made from the texts of an essay's pages and her readings.
ALTER TABLE essay ADD reread INTEGER NOT NULL DEFAULT 0;  -- its text has changed since it was first checked
CREATE TABLE page (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    essay INTEGER NOT NULL REFERENCES essay ON DELETE CASCADE,
    position INTEGER NOT NULL,
    name TEXT NOT NULL,
    width INTEGER NOT NULL,
    height INTEGER NOT NULL,
    turns INTEGER NOT NULL DEFAULT 0,    -- how often she has turned it
    text TEXT NOT NULL,                  -- as it was read; a line break first, if it begins a paragraph
    transcription TEXT NOT NULL,         -- JSON: where each of those characters lies, and how sure it is
    jpeg BLOB NOT NULL
);
CREATE INDEX page_by_essay ON page (essay, position);
CREATE TABLE reading (
    page INTEGER NOT NULL REFERENCES page ON DELETE CASCADE,
    place INTEGER NOT NULL,              -- in the page's text
    text TEXT NOT NULL,                  -- what she says is written there
    PRIMARY KEY (page, place)
);
