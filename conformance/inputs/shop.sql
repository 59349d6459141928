-- A tour of SQLite and its shell.
PRAGMA journal_mode = WAL;
CREATE TABLE sale (id INTEGER PRIMARY KEY, item TEXT COLLATE NOCASE, price REAL, day TEXT, extra BLOB);
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000)
INSERT INTO sale
SELECT i, printf('%c%c-%d', char(65 + i % 26), char(97 + i % 7), i % 13), i * 7919 % 10007 / 64.0,
       date('2020-01-01', '+' || (i % 900) || ' days'), zeroblob(i % 40)
FROM n;
CREATE INDEX by_item ON sale (item, price DESC);
CREATE TABLE history (note TEXT);
CREATE TRIGGER remember AFTER DELETE ON sale BEGIN INSERT INTO history VALUES (old.item); END;

BEGIN;
DELETE FROM sale WHERE id % 3 = 0;
SAVEPOINT doubt;
UPDATE sale SET price = -price;
ROLLBACK TO doubt;
COMMIT;

.mode box
SELECT strftime('%Y-%m', day) AS month, count(*), sum(price), avg(price), max(item) FROM sale GROUP BY 1 LIMIT 12;
.mode json
SELECT id, rank() OVER (PARTITION BY item ORDER BY price), sum(price) OVER (ORDER BY id ROWS 3 PRECEDING)
FROM sale WHERE item LIKE 'b_-1%' ORDER BY id LIMIT 20;
.mode csv
SELECT note, count(*) FROM history JOIN sale ON note = item WHERE id < 50 GROUP BY note;
SELECT key, value, type FROM json_tree('{"a": [1, 2.5e10, null], "b": {"c": "\u00e9"}}');
SELECT 9223372036854775807 + 1, -7 / 2, 1e308 * 10, 0.1 + 0.2, CAST('12.9e2x' AS INTEGER), round(2.675, 2), 1 << 62;
SELECT round(sin(1), 12), round(ln(10), 12), pow(2, 0.5), hex(sha3('abc')), decimal_mul('1.25', '12345678901234567890');

CREATE VIRTUAL TABLE words USING fts5 (body);
INSERT INTO words SELECT item || ' sold on ' || day FROM sale WHERE id < 2000;
SELECT highlight(words, 0, '[', ']') FROM words WHERE words MATCH 'ba AND 2021' ORDER BY rowid LIMIT 5;

VACUUM;
PRAGMA integrity_check;
.sha3sum
