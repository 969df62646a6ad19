package dev.tarn.format.evolution;

import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.format.partition.NamedTerm;
import dev.tarn.format.partition.SortField;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.schema.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Empties a table and gives it a new layout, while its earlier snapshots, tags and other branches
 * stay readable.
 */
public final class Replacement {
  private final TableMetadata base;
  private final Schema schema;
  private int lastColumnId;

  /** The ids in {@code columns} mean nothing: {@link #schema()} has the real ones. */
  public Replacement(TableMetadata base, Schema columns) {
    this.base = base;
    this.lastColumnId = base.lastColumnId();
    this.schema = Schema.of(renumbered(columns.asStruct(), base.schema().asStruct()));
  }

  public Schema schema() {
    return schema;
  }

  /**
   * The changes to {@code finalSchema}, which is {@link #schema()} with any defaults and identifier
   * fields.
   */
  public List<Change> changes(
      Schema finalSchema, List<NamedTerm> partitioning, List<SortField> sortKeys) {
    List<Change> changes = new ArrayList<>();
    if (base.refs().containsKey(SnapshotRef.MAIN)) {
      changes.add(new Change.RemoveRef(SnapshotRef.MAIN));
    }
    changes.addAll(SchemaUpdate.changesTo(base, finalSchema));
    changes.addAll(new SpecUpdate(base, finalSchema).replaceAll(partitioning).changes());
    changes.addAll(SortOrders.changesTo(base, sortKeys));
    return changes;
  }

  /** A field keeps its namesake's id only if the old files of other branches can be read as it. */
  private List<Field> renumbered(Type wanted, @Nullable Type old) {
    Map<String, Field> oldFields = new HashMap<>();
    if (old != null) {
      old.fields().forEach(field -> oldFields.put(field.name(), field));
    }
    List<Field> fields = new ArrayList<>();
    for (Field field : wanted.fields()) {
      Field namesake = oldFields.get(field.name());
      Field kept = namesake != null && canReadAs(namesake, field) ? namesake : null;
      int id = kept == null ? ++lastColumnId : kept.id();
      Type type =
          field.type().withFields(renumbered(field.type(), kept == null ? null : kept.type()));
      fields.add(
          field
              .withId(id)
              .withType(type)
              .withDefaults(kept == null ? null : kept.initialDefault(), null));
    }
    return fields;
  }

  private static boolean canReadAs(Field old, Field wanted) {
    boolean sameType =
        old.type().isNested()
            ? old.type().kind() == wanted.type().kind()
            : old.type().equals(wanted.type());
    return sameType && (old.required() || !wanted.required());
  }
}
