-- A bronze, silver and gold job for a small shop. Run it with: bin/tarn notebooks/medallion.sql
-- It replaces its three tables, so it can be run again.

CREATE NAMESPACE IF NOT EXISTS shop;
USE shop;

-- Bronze keeps events as they arrived. To load files of your own, define the view like this:
--   CREATE TEMPORARY VIEW arrived USING csv OPTIONS (path 'events.csv', header 'true');
CREATE OR REPLACE TEMPORARY VIEW arrived AS SELECT * FROM VALUES
  (1, 1, '{"id":1,"city":"Bergen","day":"2026-03-01","eur":40.00}'),
  (1, 2, '{"id":2,"city":"Turku","day":"2026-03-02","eur":12.50}'),
  (1, 2, '{"id":2,"city":"Turku","day":"2026-03-02","eur":12.50}'), -- sent twice
  (1, 3, '{"id":3,"city":"Bergen","day":"2026-03-09","eur":7.25}'),
  (1, 4, '{"id":4,"city":"Tur'),                                    -- cut short
  (2, 5, '{"id":1,"city":"Bergen","day":"2026-03-01","eur":44.00}'), -- corrected
  (2, 6, '{"id":3,"cancelled":true}'),
  (2, 7, '{"id":5,"city":"Visby","day":"2026-04-11","eur":90.00}'),
  (2, 8, '{"id":6,"city":"Turku","day":"2026-04-12","eur":18.00}'),
  (2, 9, '{"id":7,"city":"Test","day":"2026-04-12","eur":0.01}')
  AS events(batch, seq, payload);

CREATE OR REPLACE TABLE bronze PARTITIONED BY (batch) AS SELECT * FROM arrived;

-- Silver has one clean row for each order.
CREATE OR REPLACE TABLE silver (id INT NOT NULL, city STRING, day DATE, eur DECIMAL(9, 2))
  PARTITIONED BY (months(day));

-- The last readable event for each order in each batch.
CREATE OR REPLACE TEMPORARY VIEW cleaned AS
  SELECT batch, max_by(event, seq) AS event
  FROM (
    SELECT batch, seq,
      from_json(payload, 'id INT, city STRING, day DATE, eur DECIMAL(9, 2), cancelled BOOLEAN') AS event
    FROM bronze)
  WHERE event.id IS NOT NULL
  GROUP BY batch, event.id;

INSERT INTO silver SELECT event.id, event.city, event.day, event.eur FROM cleaned WHERE batch = 1;

MERGE INTO silver USING (SELECT event.* FROM cleaned WHERE batch = 2) AS latest
  ON silver.id = latest.id
  WHEN MATCHED AND latest.cancelled THEN DELETE
  WHEN MATCHED THEN UPDATE SET *
  WHEN NOT MATCHED AND latest.cancelled IS NOT TRUE THEN INSERT *;

DELETE FROM silver WHERE city = 'Test';

SELECT 'silver, merged' AS step, * FROM silver ORDER BY id;

-- A mistake, and its undoing. Every commit is a snapshot that the table can go back to.
DECLARE OR REPLACE good_snapshot BIGINT;
SET VAR good_snapshot = (SELECT snapshot_id FROM shop.silver.refs WHERE name = 'main');

DELETE FROM silver WHERE eur > 15;
SELECT 'after a wrong DELETE' AS step, count(*) AS orders FROM silver;

CALL rollback_to_snapshot('shop.silver', good_snapshot);
SELECT 'after the rollback' AS step, count(*) AS orders FROM silver;

-- Compaction joins small files and drops deleted rows from them.
CALL optimize('shop.silver');

-- Gold answers the business's question.
CREATE OR REPLACE TABLE gold AS
  SELECT date_format(day, 'yyyy-MM') AS month, city, count(*) AS orders, sum(eur) AS eur
  FROM silver
  GROUP BY ALL;

SELECT 'gold' AS step, * FROM gold ORDER BY month, city;
