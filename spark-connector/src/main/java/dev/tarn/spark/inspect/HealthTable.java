package dev.tarn.spark.inspect;

import static dev.tarn.format.schema.Primitive.DOUBLE;
import static dev.tarn.format.schema.Primitive.STRING;

import dev.tarn.format.maintenance.Health;
import dev.tarn.format.maintenance.Health.Finding;

/** The metadata table {@code health}: what maintenance would do, and the statement that does it. */
final class HealthTable {
  static final Contents TABLE =
      new DriverContents<>(
          table ->
              new Columns<Finding>()
                  .add("measure", STRING, Finding::check)
                  .add("value", DOUBLE, Finding::value)
                  .add("detail", STRING, Finding::detail)
                  .add("statement", STRING, Finding::remedy),
          table -> Health.of(table.table(), table.sqlName()).stream());

  private HealthTable() {}
}
