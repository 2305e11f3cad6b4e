-- Format 1 of the markbook. This file never changes: a new format is a new file, run after this one.
-- Offsets count code points in `essay.text`. An id is never used twice, so an old page cannot hit a new row.
-- A "message" is JSON with its text under "en" and "zh", so that it outlives the catalogue that it came from.

CREATE TABLE book (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    revision INTEGER NOT NULL,  -- rises with every change that the machine could learn from
    language TEXT               -- chosen on the page
);
INSERT INTO book VALUES (1, 0, NULL);

CREATE TABLE class (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    digest TEXT  -- of the roster that the command line last named
);

CREATE TABLE pupil (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES class ON DELETE CASCADE,
    number TEXT NOT NULL,
    name TEXT NOT NULL,
    status TEXT NOT NULL,  -- 'listed' on the roster, 'former', or 'unlisted': known only from an essay
    place INTEGER          -- on the roster
);
CREATE INDEX pupil_by_class ON pupil (class);

CREATE TABLE assignment (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    class INTEGER NOT NULL REFERENCES class ON DELETE CASCADE,
    version INTEGER NOT NULL DEFAULT 0,  -- rises with each of the teacher's changes to this row
    title TEXT NOT NULL,
    day TEXT NOT NULL,                   -- YYYY-MM-DD
    low REAL NOT NULL,
    high REAL CHECK (high > low),        -- the full mark; NULL until it is given
    writers TEXT NOT NULL,               -- 'native' or 'learner'
    digest TEXT                          -- of the essays that the command line last named
);

CREATE TABLE essay (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,
    pupil INTEGER REFERENCES pupil ON DELETE CASCADE,
    rank INTEGER NOT NULL,               -- in the order of marking
    checked INTEGER NOT NULL DEFAULT 0,  -- whether its findings are in
    length INTEGER NOT NULL,             -- characters other than white space
    source TEXT NOT NULL,                -- its file's name, or its id in a sheet
    number TEXT NOT NULL,                -- its writer's, where a sheet gave them
    name TEXT NOT NULL,
    prompt TEXT,                         -- where it is not the assignment's title
    problem TEXT,                        -- a message: why it could not be read
    vocabulary TEXT,                     -- JSON: a learner's words by HSK level
    text TEXT NOT NULL
);
CREATE INDEX essay_in_order ON essay (assignment, rank, id) WHERE problem IS NULL;
CREATE INDEX essay_unchecked ON essay (assignment) WHERE NOT checked AND problem IS NULL;
CREATE INDEX essay_by_assignment ON essay (assignment, pupil);
CREATE INDEX essay_by_pupil ON essay (pupil);

-- The teacher's work on an essay. Every essay that could be read has a row.
CREATE TABLE marking (
    essay INTEGER PRIMARY KEY REFERENCES essay ON DELETE CASCADE,
    assignment INTEGER NOT NULL REFERENCES assignment ON DELETE CASCADE,  -- the essay's, for the index
    version INTEGER NOT NULL DEFAULT 0,  -- rises with each save
    saved TEXT,                          -- when, in UTC
    mark REAL,
    taken INTEGER NOT NULL DEFAULT 0,    -- the mark is a suggestion that she took, and teaches nothing
    foreseen REAL,                       -- the suggestion that stood when it was first marked
    average REAL,                        -- the mean of the marks behind that suggestion
    comment TEXT                         -- NULL while the draft stands
);
CREATE INDEX marking_by_assignment ON marking (assignment, mark, taken, foreseen, average);

-- The teacher's own corrections.
CREATE TABLE correction (
    essay INTEGER NOT NULL REFERENCES essay ON DELETE CASCADE,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL CHECK (stop >= start),
    suggested TEXT,                      -- empty to delete; NULL to mark the place only
    type TEXT NOT NULL,
    note TEXT NOT NULL
);
CREATE INDEX correction_by_essay ON correction (essay);

-- What the checker found, and what the teacher made of it.
CREATE TABLE finding (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    essay INTEGER NOT NULL REFERENCES essay ON DELETE CASCADE,
    role TEXT NOT NULL,                  -- 'edit' or 'praise'
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL CHECK (stop >= start),
    type TEXT NOT NULL,                  -- the edit's type, or the kind of praise
    decision TEXT,                       -- 'accepted', 'rejected', or 'replaced' by a correction
    signature TEXT NOT NULL,             -- equal for the same suggestion in another essay
    suggested TEXT,
    confidence REAL,
    message TEXT
);
CREATE INDEX finding_by_essay ON finding (essay);
CREATE INDEX finding_rejected ON finding (signature) WHERE decision = 'rejected';

-- The last two tables are the machine's. They can be emptied at any time, and are then filled again.
CREATE TABLE fit (
    assignment INTEGER PRIMARY KEY REFERENCES assignment ON DELETE CASCADE,
    revision INTEGER NOT NULL,           -- the book's, when the fit began
    own_marks INTEGER NOT NULL,          -- how many it could learn from, in this assignment and in others
    other_marks INTEGER NOT NULL,
    average REAL,                        -- of those; NULL where they were too few for a model
    reliability TEXT                     -- a message: how near the cross-validation came to them
);

CREATE TABLE suggestion (
    essay INTEGER PRIMARY KEY REFERENCES essay ON DELETE CASCADE,
    score REAL,                          -- NULL where there are only flags
    low REAL,
    high REAL,
    unseen INTEGER NOT NULL,             -- the fit did not know this essay's mark
    flags TEXT NOT NULL,                 -- JSON: [[code, en, zh, spans in the essay's body], ...]
    reasons TEXT NOT NULL                -- JSON: [[code, en, zh, points], ...]
);
