package dev.tarn.bench.run;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.expr;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.CreateTableWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.types.StructType;

/** The two ways to write a statement. DELETE and UPDATE exist only in SQL. */
public enum Api {
  SQL {
    @Override
    public Dataset<Row> select(
        SparkSession spark, Table table, List<String> columns, String where) {
      return spark.sql(
          "SELECT %s FROM %s%s"
              .formatted(
                  String.join(", ", columns), table, where.isEmpty() ? "" : " WHERE " + where));
    }

    @Override
    void create(Table table, Dataset<Row> rows, Partitioning by, Map<String, String> properties) {
      rows.createOrReplaceTempView("incoming");
      String partitions =
          by.sql(table.engine()).map(field -> "PARTITIONED BY (" + field + ")").orElse("");
      String settings =
          properties.entrySet().stream()
              .map(property -> "'" + property.getKey() + "'='" + property.getValue() + "'")
              .collect(joining(", ", "TBLPROPERTIES (", ")"));
      rows.sparkSession()
          .sql(
              "CREATE TABLE %s USING %s %s %s AS SELECT * FROM incoming"
                  .formatted(
                      table,
                      table.engine().label(),
                      partitions,
                      properties.isEmpty() ? "" : settings));
    }

    @Override
    public void insert(SparkSession spark, Table table, long id, String note) {
      spark.sql("INSERT INTO %s VALUES (%d, '%s')".formatted(table, id, note));
    }

    @Override
    public void upsert(Table table, Dataset<Row> rows, List<String> keys) {
      rows.createOrReplaceTempView("incoming");
      rows.sparkSession()
          .sql(
              """
              MERGE INTO %s USING incoming ON %s
              WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *\
              """
                  .formatted(table, sameKeys(table, keys)));
    }
  },

  DATAFRAME {
    @Override
    public Dataset<Row> select(
        SparkSession spark, Table table, List<String> columns, String where) {
      Dataset<Row> rows = spark.table(table.toString());
      return (where.isEmpty() ? rows : rows.where(where))
          .selectExpr(columns.toArray(String[]::new));
    }

    @Override
    void create(Table table, Dataset<Row> rows, Partitioning by, Map<String, String> properties) {
      CreateTableWriter<Row> writer = rows.writeTo(table.toString()).using(table.engine().label());
      properties.forEach(writer::tableProperty);
      by.expression(table.engine()).ifPresent(writer::partitionedBy);
      try {
        writer.create();
      } catch (TableAlreadyExistsException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void insert(SparkSession spark, Table table, long id, String note) {
      try {
        spark
            .createDataFrame(List.of(RowFactory.create(id, note)), INSERTED_COLUMNS)
            .writeTo(table.toString())
            .append();
      } catch (NoSuchTableException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public void upsert(Table table, Dataset<Row> rows, List<String> keys) {
      rows.as("incoming")
          .mergeInto(table.toString(), expr(sameKeys(table, keys)))
          .whenMatched()
          .updateAll()
          .whenNotMatched()
          .insertAll()
          .merge();
    }
  };

  /** The columns of a table that {@link #insert} fills. */
  public static final StructType INSERTED_COLUMNS = StructType.fromDDL("id BIGINT, note STRING");

  /** A query; an empty {@code where} keeps every row. */
  public abstract Dataset<Row> select(
      SparkSession spark, Table table, List<String> columns, String where);

  /** Inserts one row. */
  public abstract void insert(SparkSession spark, Table table, long id, String note);

  public abstract void upsert(Table table, Dataset<Row> rows, List<String> keys);

  /** Creates a table from rows, with the engine's settings. */
  public void load(Table table, Dataset<Row> rows, Partitioning by, int tarnFormatVersion) {
    Engine engine = table.engine();
    create(
        table, by.withPartitionColumn(rows, engine), by, engine.tableProperties(tarnFormatVersion));
  }

  /** The same for a table that is to keep its small files, which Tarn would merge by itself. */
  public void loadUncompacted(Table table, Dataset<Row> rows, int tarnFormatVersion) {
    Map<String, String> properties =
        new HashMap<>(table.engine().tableProperties(tarnFormatVersion));
    if (table.engine() == Engine.TARN) {
      properties.put("tarn.auto-optimize", "false");
    }
    create(table, rows, Partitioning.NONE, properties);
  }

  abstract void create(
      Table table, Dataset<Row> rows, Partitioning by, Map<String, String> properties);

  private static String sameKeys(Table table, List<String> keys) {
    return keys.stream()
        .map(key -> table.name() + "." + key + " = incoming." + key)
        .collect(joining(" AND "));
  }
}
