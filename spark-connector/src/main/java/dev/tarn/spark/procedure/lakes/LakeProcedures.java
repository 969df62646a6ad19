package dev.tarn.spark.procedure.lakes;

import static dev.tarn.spark.procedure.api.Parameter.TABLE;

import dev.tarn.foreign.delta.publish.DeltaPublisher;
import dev.tarn.spark.delta.DeletesBeforePublishing;
import dev.tarn.spark.procedure.api.Call;
import dev.tarn.spark.procedure.api.Procedure;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Imports from Delta and DuckLake, and publishing to Delta readers. */
public final class LakeProcedures {
  public static final List<Procedure> ALL =
      List.of(
          Procedure.named(
                  "publish_delta",
                  "Writes a Delta log over the table's files, or brings it up to date. Deletes are"
                      + " folded in first.")
              .takes(TABLE)
              .returns("location STRING, delta_version BIGINT", LakeProcedures::publish));

  private LakeProcedures() {}

  private static List<Row> publish(Call call) {
    if (call.table().asOf() != null) {
      throw call.invalid("only main is published, so name the table alone.");
    }
    DeletesBeforePublishing.fold(call.table());
    long version = DeltaPublisher.publish(call.catalog(), call.table().name());
    return List.of(RowFactory.create(call.table().metadata().location(), version));
  }
}
