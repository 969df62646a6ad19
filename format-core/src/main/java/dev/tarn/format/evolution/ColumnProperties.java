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
 * The table properties about one column: those whose keys end in its name, such as {@code
 * write.metadata.metrics.column.id}, and its declarations, which go by field id.
 */
public final class ColumnProperties {
  /** The start of the keys of what was declared of a column but a schema cannot hold. */
  public static final String DECLARATIONS = "tarn.column.";

  private static final Pattern KEY =
      Pattern.compile("(write\\.(?:metadata|parquet)\\.[a-z-]+\\.column\\.)(.+)");

  private static final Pattern RULE =
      Pattern.compile(Pattern.quote(DECLARATIONS) + "(\\d{1,9})\\.(?:type|default)");

  private ColumnProperties() {}

  /** The key of a string column's declared type, such as {@code varchar(5)}. */
  public static String typeKey(int fieldId) {
    return DECLARATIONS + fieldId + ".type";
  }

  /** The key of a column's default, if that is an expression. */
  public static String defaultKey(int fieldId) {
    return DECLARATIONS + fieldId + ".default";
  }

  /** The key of a type, narrower than the column's, in which adopted files hold it. */
  public static String adoptedTypeKey(int fieldId) {
    return DECLARATIONS + fieldId + ".adopted-type";
  }

  /** Whether the key holds a length or a default that writers of these columns must apply. */
  public static boolean isRuleFor(Schema schema, String key) {
    Matcher parts = RULE.matcher(key);
    return parts.matches() && schema.findField(Integer.parseInt(parts.group(1))).isPresent();
  }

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
