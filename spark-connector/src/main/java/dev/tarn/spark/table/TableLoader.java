package dev.tarn.spark.table;

import dev.tarn.foreign.delta.DeltaTables;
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

  /** A name that ends in {@code @v3}. */
  private record Numbered(TableName table, long number) {
    static Optional<Numbered> parse(TableName name) {
      Matcher parts = NUMBERED.matcher(name.name());
      return parts.matches()
          ? Optional.of(
              new Numbered(
                  new TableName(name.namespace(), parts.group(1)), Long.parseLong(parts.group(2))))
          : Optional.empty();
    }

    Travel followedBy(Travel clause) {
      return new Travel.Suffix(number, clause);
    }
  }

  public static TableName nameOf(Identifier identifier) {
    return new TableName(List.of(identifier.namespace()), identifier.name());
  }

  public static Identifier identifierOf(TableName name) {
    return Identifier.of(name.namespace().toArray(String[]::new), name.name());
  }

  /**
   * Loads what the name means, at the snapshot that {@code travel} picks. A real table always wins
   * over the other meanings.
   */
  public Optional<Table> load(TableName name, Travel travel) {
    Optional<Numbered> numbered = Numbered.parse(name);
    // A path has no catalog entry that could win over its suffix.
    boolean mayBeWhole = numbered.isEmpty() || DeltaNames.folderIn(name).isEmpty();
    return (mayBeWhole ? open(name, travel) : Optional.<Table>empty())
        .or(() -> numbered.flatMap(each -> open(each.table(), each.followedBy(travel))))
        .or(() -> findSelected(name).map(table -> new TarnTable(travel.applyTo(table))))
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

  /** The table with exactly this name, be it the catalog's own or a Delta table. */
  private Optional<Table> open(TableName name, Travel travel) {
    Optional<String> path = DeltaNames.folderIn(name);
    Optional<TableHandle> entry = path.isPresent() ? Optional.empty() : lookUp(name);
    return path.or(() -> entry.flatMap(DeltaNames::folderOf))
        .map(folder -> new DeltaNames(catalogName, catalog).open(folder, travel.inDelta()))
        .or(() -> entry.map(table -> new TarnTable(travel.applyTo(table))));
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
    return Numbered.parse(name)
        .flatMap(each -> find(each.table()).map(each.followedBy(Travel.NONE)::applyTo));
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
