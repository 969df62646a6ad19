package dev.tarn.spark.table;

import dev.tarn.foreign.delta.DeltaTables;
import dev.tarn.foreign.delta.VersionChoice;
import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.metadata.AsOf;
import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.changes.ChangesTable;
import dev.tarn.spark.delta.DeltaNames;
import dev.tarn.spark.inspect.MetadataTables;
import dev.tarn.spark.source.TableHandle;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.Table;

/**
 * Finds what a name means: a table, a table at a snapshot ({@code t.tag_x}, {@code t@v3}), or one
 * of its metadata tables.
 */
public record TableLoader(String catalogName, Catalog catalog) {
  private static final Pattern NUMBERED = Pattern.compile("(.+)@[vV](\\d{1,18})");
  private static final Pattern SELECTOR =
      Pattern.compile("(?i)(branch|tag)_(.+)|(snapshot_id|at_timestamp)_(-?\\d+)");

  public static TableName nameOf(Identifier identifier) {
    return new TableName(List.of(identifier.namespace()), identifier.name());
  }

  /**
   * Loads what the name means, at the snapshot that {@code travel} picks. A real table always wins
   * over the other meanings.
   */
  public Optional<Table> load(TableName name, Travel travel) {
    return DeltaNames.folderIn(name)
        .map(folder -> loadDeltaFolder(folder, travel))
        .or(() -> lookUp(name).map(table -> open(table, travel)))
        .or(() -> loadNumberedDelta(name))
        .or(() -> findNumbered(name).or(() -> findSelected(name)).map(table -> open(table, travel)))
        .or(
            () ->
                companionNamed(name.name())
                    .flatMap(
                        kind ->
                            parentOf(name)
                                .flatMap(this::findVersion)
                                .map(travel::applyTo)
                                .map(kind)));
  }

  public Optional<Table> loadView(TableName name) {
    return catalog.views().find(name).map(view -> new SparkView(catalogName, view));
  }

  /** The table with exactly this name, as it is now. It fails for a Delta table's name. */
  public Optional<TableHandle> find(TableName name) {
    Optional<TableHandle> table = lookUp(name);
    Optional<String> deltaFolder = table.flatMap(DeltaNames::folderOf);
    if (deltaFolder.isPresent()) {
      throw DeltaTables.readOnly(deltaFolder.get());
    }
    return table;
  }

  /** What {@code VERSION AS OF} means: a snapshot id, or else a branch or tag. */
  public static TableHandle atVersion(TableHandle table, String version) {
    Optional<AsOf> byId = wholeNumber(version).map(AsOf.Id::new);
    boolean isRef = table.metadata().refs().containsKey(version);
    return table.at(
        byId.filter(id -> !isRef || id.findIn(table.metadata()).isPresent())
            .orElseGet(() -> new AsOf.Ref(version)));
  }

  private Optional<TableHandle> lookUp(TableName name) {
    return catalog.find(name).map(table -> TableHandle.of(catalogName, catalog, table));
  }

  private Table open(TableHandle table, Travel travel) {
    return DeltaNames.folderOf(table)
        .map(folder -> delta().open(folder, travel.inDelta()))
        .orElseGet(() -> new TarnTable(travel.applyTo(table)));
  }

  private Table loadDeltaFolder(String folder, Travel travel) {
    Matcher numbered = NUMBERED.matcher(folder);
    return numbered.matches() && travel.equals(Travel.NONE)
        ? delta().open(numbered.group(1), deltaVersion(numbered))
        : delta().open(folder, travel.inDelta());
  }

  private Optional<Table> loadNumberedDelta(TableName name) {
    Matcher numbered = NUMBERED.matcher(name.name());
    return Optional.of(numbered)
        .filter(Matcher::matches)
        .flatMap(unused -> lookUp(new TableName(name.namespace(), numbered.group(1))))
        .flatMap(DeltaNames::folderOf)
        .map(folder -> delta().open(folder, deltaVersion(numbered)));
  }

  private static VersionChoice deltaVersion(Matcher numbered) {
    return new VersionChoice.Numbered(Long.parseLong(numbered.group(2)));
  }

  private DeltaNames delta() {
    return new DeltaNames(catalogName, catalog);
  }

  /** The feed or metadata table that this word, after a table's name, stands for. */
  private static Optional<Function<TableHandle, Table>> companionNamed(String word) {
    return word.equalsIgnoreCase(ChangesTable.NAME)
        ? Optional.of(ChangesTable::new)
        : MetadataTables.named(word);
  }

  private Optional<TableHandle> findVersion(TableName name) {
    return find(name).or(() -> findNumbered(name)).or(() -> findSelected(name));
  }

  private Optional<TableHandle> findNumbered(TableName name) {
    Matcher numbered = NUMBERED.matcher(name.name());
    if (!numbered.matches()) {
      return Optional.empty();
    }
    return find(new TableName(name.namespace(), numbered.group(1)))
        .map(table -> table.at(new AsOf.Sequence(Long.parseLong(numbered.group(2)))));
  }

  private Optional<TableHandle> findSelected(TableName name) {
    return selector(name.name())
        .flatMap(asOf -> parentOf(name).flatMap(this::find).map(table -> table.at(asOf)));
  }

  private static Optional<AsOf> selector(String word) {
    Matcher selector = SELECTOR.matcher(word);
    if (!selector.matches()) {
      return Optional.empty();
    }
    if (selector.group(1) != null) {
      return Optional.of(new AsOf.Ref(selector.group(2)));
    }
    boolean isId = selector.group(3).equalsIgnoreCase("snapshot_id");
    return wholeNumber(selector.group(4))
        .map(number -> isId ? new AsOf.Id(number) : new AsOf.Time(Instant.ofEpochMilli(number)));
  }

  private static Optional<TableName> parentOf(TableName name) {
    return name.namespace().isEmpty()
        ? Optional.empty()
        : Optional.of(TableName.of(name.namespace().toArray(String[]::new)));
  }

  private static Optional<Long> wholeNumber(String text) {
    return Optional.of(text.strip())
        .filter(digits -> digits.matches("-?\\d{1,19}"))
        .map(BigInteger::new)
        .filter(number -> number.bitLength() < Long.SIZE)
        .map(BigInteger::longValue);
  }
}
