-- Follows the medallion job, whose silver table holds the orders 1, 2, 5 and 6.
INSERT INTO silver
  SELECT id, 'Oulu', date_add(DATE'2026-05-01', int(id % 60)), 1 FROM range(100, 20100, 1, 2);

-- One task of each statement waits near its end for its speculative twin, and then the two race.
CREATE TABLE raced (id BIGINT, n INT);
INSERT INTO raced SELECT id, await_twin(1, 'insert', id = 3999) FROM range(0, 4000, 1, 2);
SET spark.sql.adaptive.coalescePartitions.enabled = false;
MERGE INTO raced USING (SELECT id FROM range(2000, 6000, 1, 2)) AS late ON raced.id = late.id
  WHEN MATCHED THEN UPDATE SET n = await_twin(n + 1, 'merge', late.id = 3999)
  WHEN NOT MATCHED THEN INSERT (id, n) VALUES (late.id, 5)
  WHEN NOT MATCHED BY SOURCE AND raced.id < 1000 THEN DELETE;
SELECT 'raced', count(*), count(DISTINCT id), sum(n) FROM raced;

-- The executor dies after the join, and takes its share of the source and of the shuffles along.
MERGE INTO silver USING (SELECT int(id) AS id FROM range(10100, 30100, 1, 4)) AS late
  ON silver.id = late.id
  WHEN MATCHED AND late.id % 10 = 0 THEN DELETE
  WHEN MATCHED THEN UPDATE SET eur = kill_once(2, late.id = 20099)
  WHEN NOT MATCHED THEN INSERT (id, city, day, eur) VALUES (late.id, 'Oulu', DATE'2026-07-01', 3);
RESET spark.sql.adaptive.coalescePartitions.enabled;
SELECT 'merged', eur, count(*), count(DISTINCT id) FROM silver WHERE id >= 100 GROUP BY eur ORDER BY eur;

-- The jobs that Tarn starts by itself.
ALTER TABLE silver SET TBLPROPERTIES ('write.delete.mode' = 'copy-on-write');
DELETE FROM silver WHERE id = 101;
CALL rewrite_data_files('shop.silver', 'sort', 'id DESC', map('rewrite-all', 'true'));
CALL compute_table_stats('shop.silver');
SELECT 'rewritten', count(*), sum(eur) FROM silver WHERE id >= 100;
