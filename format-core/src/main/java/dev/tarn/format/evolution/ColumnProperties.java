package dev.tarn.format.evolution;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The table properties whose keys end in a column's name, such as {@code
 * write.metadata.metrics.column.id}.
 */
public final class ColumnProperties {
  private static final Pattern KEY =
      Pattern.compile("(write\\.(?:metadata|parquet)\\.[a-z-]+\\.column\\.)(.+)");

  private ColumnProperties() {}

  /** Refuses a key that names no column. */
  public static void check(Schema schema, Set<String> keys) {
    for (String key : keys) {
      Matcher parts = KEY.matcher(key);
      if (parts.matches() && schema.findField(parts.group(2)).isEmpty()) {
        throw schema.noSuchColumn(List.of(parts.group(2)));
      }
    }
  }

  /** The changes that make these properties follow renamed columns, and go with dropped ones. */
  static List<Change> following(TableMetadata base, Schema schema) {
    List<String> removed = new ArrayList<>();
    Map<String, String> renamed = new LinkedHashMap<>();
    base.properties()
        .forEach(
            (key, value) -> {
              Matcher parts = KEY.matcher(key);
              Field before =
                  parts.matches() ? base.schema().findField(parts.group(2)).orElse(null) : null;
              if (before == null) {
                return;
              }
              boolean kept = schema.findField(before.id()).isPresent();
              if (kept && !schema.nameOf(before.id()).equals(base.schema().nameOf(before.id()))) {
                removed.add(key);
                renamed.put(parts.group(1) + schema.nameOf(before.id()), value);
              } else if (!kept && schema.findField(parts.group(2)).isEmpty()) {
                removed.add(key);
              }
            });
    return removed.isEmpty()
        ? List.of()
        : List.of(new Change.RemoveProperties(removed), new Change.SetProperties(renamed));
  }
}
