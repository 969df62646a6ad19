package dev.tarn.format.metadata;

import dev.tarn.format.settings.MetadataProperties;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Something that must still be true of a table for a commit to land: these are the REST catalog
 * spec's.
 */
public sealed interface Requirement {
  /** Whether this holds for the table as it is now; null if the table does not exist. */
  boolean holdsFor(@Nullable TableMetadata table);

  /**
   * What must not have moved since {@code base} for the changes to mean what they meant there. A
   * null base is a new table.
   */
  static List<Requirement> of(@Nullable TableMetadata base, List<Change> changes) {
    if (base == null) {
      return List.of(new Absent());
    }
    Set<Requirement> requirements = new LinkedHashSet<>();
    if (base.uuid() != null) {
      requirements.add(new Uuid(base.uuid()));
    }
    changes.forEach(change -> requirements.addAll(of(base, change)));
    return List.copyOf(requirements);
  }

  private static List<Requirement> of(TableMetadata base, Change change) {
    Requirement schema = new CurrentSchemaId(base.currentSchemaId());
    Requirement spec = new DefaultSpecId(base.defaultSpecId());
    if (change instanceof Change.SetRef set) {
      return List.of(refUnmoved(base, set.name()));
    } else if (change instanceof Change.RemoveRef remove) {
      return List.of(refUnmoved(base, remove.name()));
    } else if (change instanceof Change.AddSchema) {
      return List.of(new LastFieldId(base.lastColumnId()), schema);
    } else if (change instanceof Change.SetCurrentSchema) {
      // The rows may have been checked against it, or found to be none.
      return withRefsUnmoved(base, schema);
    } else if (change instanceof Change.SetProperties set) {
      String constraints = MetadataProperties.CONSTRAINT.name();
      boolean constrains =
          set.properties().keySet().stream().anyMatch(key -> key.startsWith(constraints));
      return constrains ? withRefsUnmoved(base) : List.of();
    } else if (change instanceof Change.AddSpec) {
      return List.of(new LastPartitionId(base.lastPartitionId()), spec, schema);
    } else if (change instanceof Change.SetDefaultSpec) {
      return List.of(spec);
    } else if (change instanceof Change.AddSortOrder
        || change instanceof Change.SetDefaultSortOrder) {
      return List.of(new DefaultSortOrderId(base.defaultSortOrderId()), schema);
    } else if (change instanceof Change.RemoveSnapshots
        || change instanceof Change.RemoveSpecs
        || change instanceof Change.RemoveSchemas) {
      // What is unused was decided from where every ref stood.
      return withRefsUnmoved(base, schema, spec);
    }
    return List.of();
  }

  /** These requirements, and that main and every other ref is as it was in {@code base}. */
  static List<Requirement> withRefsUnmoved(TableMetadata base, Requirement... others) {
    Stream<String> refs = Stream.concat(Stream.of(SnapshotRef.MAIN), base.refs().keySet().stream());
    return Stream.concat(Stream.of(others), refs.distinct().map(name -> refUnmoved(base, name)))
        .toList();
  }

  /** The ref is where it was in {@code base}, or still absent. */
  private static Requirement refUnmoved(TableMetadata base, String name) {
    SnapshotRef ref = base.refs().get(name);
    return new RefAt(name, ref == null ? null : ref.snapshotId());
  }

  /** The table does not exist yet. */
  record Absent() implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table == null;
    }
  }

  /** The name still belongs to the same table. */
  record Uuid(String uuid) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && uuid.equalsIgnoreCase(table.uuid());
    }
  }

  /** A branch or tag is at this snapshot, or with a null id does not exist. */
  record RefAt(String name, @Nullable Long snapshotId) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && equals(refUnmoved(table, name));
    }
  }

  /** No column was added. */
  record LastFieldId(int id) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && table.lastColumnId() == id;
    }
  }

  /** The schema is the same. */
  record CurrentSchemaId(int id) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && table.currentSchemaId() == id;
    }
  }

  /** No partition field was added. */
  record LastPartitionId(int id) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && table.lastPartitionId() == id;
    }
  }

  /** The partitioning is the same. */
  record DefaultSpecId(int id) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && table.defaultSpecId() == id;
    }
  }

  /** The sort order is the same. */
  record DefaultSortOrderId(int id) implements Requirement {
    @Override
    public boolean holdsFor(@Nullable TableMetadata table) {
      return table != null && table.defaultSortOrderId() == id;
    }
  }
}
