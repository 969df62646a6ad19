package dev.tarn.spark.inspect;

import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.types.StructType;

/** Rows made on the driver, for which Spark starts no job. */
record DriverScan(StructType readSchema, Supplier<Stream<InternalRow>> source, String description)
    implements LocalScan {
  @Override
  public InternalRow[] rows() {
    return source.get().toArray(InternalRow[]::new);
  }
}
