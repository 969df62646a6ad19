package dev.tarn.spark.table;

import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import java.util.function.Supplier;

/** Adds the table's name to errors from code that sees only its schema or properties. */
public final class DdlErrors {
  private DdlErrors() {}

  public static <T> T naming(String verb, TableName table, Supplier<T> action) {
    try {
      return action.get();
    } catch (TarnException e) {
      throw new TarnException(
          e.code(), "Cannot %s table %s. %s".formatted(verb, table, e.getMessage()), e);
    }
  }
}
