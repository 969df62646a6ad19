package dev.tarn.format.metadata;

import dev.tarn.format.partition.PartitionSpec;
import dev.tarn.format.partition.SortOrder;
import dev.tarn.format.schema.Schema;
import dev.tarn.format.settings.MetadataProperties;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies changes to a version of a table, and refuses those that would break the spec. */
final class MetadataBuilder {
  private static final int NONE = -1;

  /** What a new table's changes are applied to. */
  static final TableMetadata NOTHING =
      new TableMetadata(
          1,
          null,
          "",
          0,
          0,
          0,
          List.of(),
          NONE,
          List.of(),
          NONE,
          PartitionSpec.FIRST_FIELD_ID - 1,
          List.of(),
          0,
          Map.of(),
          HistoryJson.NO_SNAPSHOTS,
          Map.of(),
          HistoryJson.NO_LOG,
          List.of(),
          List.of(),
          List.of(),
          0,
          Map.of());

  private final TableMetadata base;
  private final long nowMillis;
  private final Versions<Schema> schemas;
  private final Versions<PartitionSpec> specs;
  private final Versions<SortOrder> sortOrders;
  private final HistoryBuilder history;
  private final Map<String, String> properties;
  private int formatVersion;
  private @Nullable String uuid;
  private String location;
  private int lastColumnId;
  private int lastPartitionId;
  private List<MetadataLogEntry> metadataLog;

  MetadataBuilder(TableMetadata base, long clockMillis) {
    this.base = base;
    // Other readers reject logs whose time runs backwards, as it would behind a writer with a fast
    // clock.
    this.nowMillis = Math.max(clockMillis, base.lastUpdatedMillis());
    this.schemas = new Versions<>("schema", base.schemas(), Schema::id, base.currentSchemaId());
    this.specs =
        new Versions<>("partition spec", base.specs(), PartitionSpec::id, base.defaultSpecId());
    this.sortOrders =
        new Versions<>("sort order", base.sortOrders(), SortOrder::id, base.defaultSortOrderId());
    this.history = new HistoryBuilder(base, nowMillis);
    this.properties = new LinkedHashMap<>(base.properties());
    this.formatVersion = base.formatVersion();
    this.uuid = base.uuid();
    this.location = base.location();
    this.lastColumnId = base.lastColumnId();
    this.lastPartitionId = base.lastPartitionId();
    this.metadataLog = base.metadataLog();
  }

  MetadataBuilder applyAll(List<Change> changes) {
    changes.forEach(this::apply);
    return this;
  }

  /** Records the base's file in the metadata log, which keeps only the latest few. */
  MetadataBuilder logging(String baseLocation) {
    List<MetadataLogEntry> log = new ArrayList<>(metadataLog);
    log.add(new MetadataLogEntry(base.lastUpdatedMillis(), baseLocation));
    int kept = Math.max(1, MetadataProperties.PREVIOUS_VERSIONS_MAX.from(properties));
    metadataLog = List.copyOf(log.subList(Math.max(0, log.size() - kept), log.size()));
    return this;
  }

  MetadataBuilder clearingLog() {
    metadataLog = List.of();
    return this;
  }

  TableMetadata build() {
    TableMetadata built =
        new TableMetadata(
            formatVersion,
            uuid == null && formatVersion > 1 ? UUID.randomUUID().toString() : uuid,
            location,
            history.lastSequenceNumber(),
            history.lastUpdatedMillis(),
            lastColumnId,
            schemas.all,
            schemas.currentId,
            specs.all,
            specs.currentId,
            lastPartitionId,
            sortOrders.all,
            sortOrders.currentId,
            Collections.unmodifiableMap(properties),
            history.snapshots(),
            history.refs(),
            history.snapshotLog(),
            metadataLog,
            history.statistics(),
            history.partitionStatistics(),
            history.nextRowId(),
            base.otherKeys());
    if (schemas.currentId != base.currentSchemaId()
        || specs.currentId != base.defaultSpecId()
        || sortOrders.currentId != base.defaultSortOrderId()) {
      LayoutRules.check(built);
    }
    return built;
  }

  private void apply(Change change) {
    if (change instanceof Change.AssignUuid assign) {
      uuid = assign.uuid();
    } else if (change instanceof Change.UpgradeFormatVersion upgrade) {
      upgradeTo(upgrade.formatVersion());
    } else if (change instanceof Change.SetLocation set) {
      location = set.location().replaceFirst("(?<=[^/:])/+$", "");
    } else if (change instanceof Change.SetProperties set) {
      properties.putAll(set.properties());
    } else if (change instanceof Change.RemoveProperties remove) {
      remove.keys().forEach(properties::remove);
    } else if (!applyToLayout(change)) {
      history.apply(change, formatVersion);
    }
  }

  private boolean applyToLayout(Change change) {
    if (change instanceof Change.AddSchema add) {
      schemas.add(add.schema());
      lastColumnId = Math.max(lastColumnId, add.schema().highestFieldId());
    } else if (change instanceof Change.SetCurrentSchema set) {
      schemas.choose(set.schemaId());
    } else if (change instanceof Change.RemoveSchemas remove) {
      schemas.remove(remove.schemaIds());
    } else if (change instanceof Change.AddSpec add) {
      specs.add(add.spec());
      lastPartitionId = Math.max(lastPartitionId, add.spec().highestFieldId());
    } else if (change instanceof Change.SetDefaultSpec set) {
      specs.choose(set.specId());
    } else if (change instanceof Change.RemoveSpecs remove) {
      specs.remove(remove.specIds());
    } else if (change instanceof Change.AddSortOrder add) {
      sortOrders.add(add.sortOrder());
    } else if (change instanceof Change.SetDefaultSortOrder set) {
      sortOrders.choose(set.sortOrderId());
    } else {
      return false;
    }
    return true;
  }

  private void upgradeTo(int version) {
    if (version < 1 || version > TableMetadata.MAX_FORMAT_VERSION) {
      throw MetadataErrors.unsupportedVersion(version);
    }
    if (version < formatVersion) {
      throw MetadataErrors.invalid(
          location,
          "cannot downgrade from format version %d to %d; copy the rows into a new table instead"
              .formatted(formatVersion, version));
    }
    formatVersion = version;
  }

  /** The schemas, specs or sort orders that a table has had, and which is in use. */
  private final class Versions<T> {
    private final String noun;
    private final ToIntFunction<T> idOf;
    private List<T> all;
    private int currentId;
    private int lastAddedId = NONE;

    Versions(String noun, List<T> all, ToIntFunction<T> idOf, int currentId) {
      this.noun = noun;
      this.all = all;
      this.idOf = idOf;
      this.currentId = currentId;
    }

    void add(T added) {
      lastAddedId = idOf.applyAsInt(added);
      Optional<T> existing = find(lastAddedId);
      if (existing.isEmpty()) {
        all = Stream.concat(all.stream(), Stream.of(added)).toList();
      } else if (!existing.get().equals(added)) {
        throw MetadataErrors.invalid(
            location, "another %s already has id %d".formatted(noun, lastAddedId));
      }
    }

    void choose(int id) {
      currentId = id == Change.LAST_ADDED ? lastAddedId : id;
      if (find(currentId).isEmpty()) {
        throw MetadataErrors.invalid(
            location, "it has no %s with id %d".formatted(noun, currentId));
      }
    }

    void remove(List<Integer> ids) {
      if (ids.contains(currentId)) {
        throw MetadataErrors.invalid(location, "the %s in use cannot be removed".formatted(noun));
      }
      all = all.stream().filter(version -> !ids.contains(idOf.applyAsInt(version))).toList();
    }

    private Optional<T> find(int id) {
      return all.stream().filter(version -> idOf.applyAsInt(version) == id).findFirst();
    }
  }
}
