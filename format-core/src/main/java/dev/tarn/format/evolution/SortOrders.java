package dev.tarn.format.evolution;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.partition.SortField;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Optional;

/** Makes and changes a table's sort order. */
public final class SortOrders {
  private SortOrders() {}

  /** The order of a new table. */
  public static SortOrder initial(Schema schema, List<NamedTerm.Sorted> keys) {
    return keys.isEmpty()
        ? SortOrder.UNSORTED
        : new SortOrder(1, keys.stream().map(key -> key.bind(schema)).toList());
  }

  /** The changes that make new files follow these keys; with none, they are unsorted. */
  public static List<Change> changesTo(TableMetadata base, List<SortField> keys) {
    if (keys.equals(base.sortOrder().fields())) {
      return List.of();
    }
    Optional<SortOrder> earlier =
        base.sortOrders().stream().filter(order -> order.fields().equals(keys)).findFirst();
    if (earlier.isPresent()) {
      return List.of(new Change.SetDefaultSortOrder(earlier.get().id()));
    }
    int id =
        keys.isEmpty()
            ? SortOrder.UNSORTED.id()
            : base.sortOrders().stream().mapToInt(SortOrder::id).max().orElse(0) + 1;
    return List.of(
        new Change.AddSortOrder(new SortOrder(id, keys)),
        new Change.SetDefaultSortOrder(Change.LAST_ADDED));
  }
}
