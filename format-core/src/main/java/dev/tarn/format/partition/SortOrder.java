package dev.tarn.format.partition;

import java.io.Serializable;
import java.util.List;

/** The order of rows within files. Id 0 is reserved for no order. */
public record SortOrder(int id, List<SortField> fields) implements Serializable {
  public static final SortOrder UNSORTED = new SortOrder(0, List.of());

  public SortOrder {
    fields = List.copyOf(fields);
  }

  public boolean isUnsorted() {
    return fields.isEmpty();
  }
}
