package dev.tarn.format.transaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.commit.Committed;
import dev.tarn.format.commit.Committer;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.StorageErrors;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A catalog as one transaction sees it: tables that stand still, with the transaction's own changes
 * on top. Files are written as usual, but no pointer moves before {@link #publish}.
 *
 * <p>Transactions are serializable. One fails if any table that it read has changed, while appends
 * to a table that it never read conflict with nothing.
 */
public final class Transaction extends RowsOnlyCatalog {
  private static final Logger LOG = LoggerFactory.getLogger(Transaction.class);

  private final Catalog catalog;
  private final @Nullable Function<TableName, Optional<Table>> frozen;
  private final Map<TableName, TableInTransaction> tables = new ConcurrentHashMap<>();
  private boolean ended;

  public Transaction(Catalog catalog) {
    super(catalog);
    this.catalog = catalog;
    this.frozen = catalog.freeze().orElse(null);
  }

  /** Counts as a read of the table. */
  @Override
  public synchronized Optional<Table> find(TableName name) {
    Optional<TableInTransaction> table = join(name);
    table.ifPresent(found -> found.setRead(true));
    return table.map(TableInTransaction::current);
  }

  /** Does not count as a read, since every commit loads its table. */
  @Override
  public synchronized Table load(TableName name) {
    return require(name).current();
  }

  /** Looks a table up for a statement that only adds rows, without that counting as a read. */
  public synchronized <T> T loadToAppend(TableName name, Supplier<T> lookUp) {
    Optional<TableInTransaction> table = join(name).filter(found -> !found.isRead());
    T result = lookUp.get();
    table.ifPresent(found -> found.setRead(false));
    return result;
  }

  /**
   * Makes a change that only this transaction sees. If it fails, the transaction goes on without
   * it.
   */
  public synchronized Committed stage(Table table, Operation operation) {
    Committed staged = new Committer(this).commit(table, operation);
    require(table.name()).record(operation);
    return staged;
  }

  @Override
  public synchronized List<Table> commit(List<TableCommit> commits) {
    commits.forEach(this::checkAllowed);
    commits.forEach(commit -> require(commit.base().name()).apply(commit.changes()));
    return commits.stream().map(commit -> load(commit.base().name())).toList();
  }

  /** A table as the transaction found it, if given its own version, and otherwise that table. */
  @SuppressWarnings("ReferenceEquality")
  public synchronized Table withoutOwnChanges(Table table) {
    TableInTransaction joined = tables.get(table.name());
    return joined != null && joined.current() == table ? joined.start() : table;
  }

  @Override
  public boolean isProvisional() {
    return true;
  }

  /**
   * The tables that the transaction has looked up so far. It does not wait for a statement that is
   * running.
   */
  public Set<TableName> usedTables() {
    return Set.copyOf(tables.keySet());
  }

  /** The tables that the transaction has changed so far. */
  public synchronized List<TableName> changedTables() {
    return tables.values().stream()
        .filter(TableInTransaction::isChanged)
        .map(table -> table.start().name())
        .toList();
  }

  /**
   * Ends the transaction by publishing all its changes at once. If that fails, it is rolled back
   * unless the outcome is unknown.
   */
  public synchronized void publish() {
    checkOpen();
    ended = true;
    boolean changes = !changedTables().isEmpty();
    // Tables that were frozen together agree with each other, so a reader has nothing to check.
    List<TableInTransaction> involved =
        tables.values().stream()
            .filter(table -> table.isChanged() || (table.isRead() && (changes || frozen == null)))
            .toList();
    List<TableInTransaction> together =
        involved.stream()
            .filter(table -> table.isChanged() || (changes && catalog.commitsSeveralTables()))
            .toList();
    List<Committed> results;
    try {
      involved.stream().filter(table -> !together.contains(table)).forEach(this::checkUnmoved);
      results =
          together.isEmpty()
              ? List.of()
              : new Committer(catalog)
                  .commitTogether(
                      together.stream()
                          .map(table -> new Committer.Entry(table.start(), table))
                          .toList());
    } catch (TarnException e) {
      if (e.code() != ErrorCode.COMMIT_OUTCOME_UNKNOWN) {
        tables.values().forEach(table -> tidy(table::deleteFiles));
      }
      throw e;
    }
    results.forEach(
        result ->
            tidy(
                () ->
                    requireNonNull(tables.get(result.table().name()))
                        .deleteManifestsNotIn(result.table().metadata())));
  }

  /**
   * Ends the transaction, if it is still open, and deletes the files that it wrote. The catalog
   * stays open.
   */
  @Override
  public synchronized void close() {
    if (!ended) {
      ended = true;
      tables.values().forEach(table -> tidy(table::deleteFiles));
    }
  }

  private void checkUnmoved(TableInTransaction table) {
    TableName name = table.start().name();
    if (catalog.find(name).filter(now -> table.isUnmoved(now.metadata())).isEmpty()) {
      throw TransactionErrors.conflict(name);
    }
  }

  private void checkAllowed(TableCommit commit) {
    TableName name = commit.base().name();
    boolean addsSnapshot = commit.changes().stream().anyMatch(Change.AddSnapshot.class::isInstance);
    if (!addsSnapshot
        || !commit.changes().stream()
            .allMatch(
                change ->
                    change instanceof Change.AddSnapshot || change instanceof Change.SetRef)) {
      throw TransactionErrors.notInside("alter " + name);
    }
    for (TableName other : changedTables()) {
      if (!other.equals(name) && !catalog.commitsSeveralTables()) {
        throw TransactionErrors.oneTableOnly(other, name);
      }
    }
  }

  private TableInTransaction require(TableName name) {
    return join(name).orElseThrow(() -> CatalogErrors.noSuchTable(name));
  }

  private Optional<TableInTransaction> join(TableName name) {
    checkOpen();
    return Optional.ofNullable(tables.get(name)).or(() -> lookUp(name).map(this::partOf));
  }

  private Optional<Table> lookUp(TableName name) {
    if (frozen == null) {
      return catalog.find(name);
    }
    try {
      return frozen.apply(name);
    } catch (TarnException e) {
      throw StorageErrors.isMissing(e) ? TransactionErrors.versionGone(name, e) : e;
    }
  }

  /** A catalog that ignores letter case finds one table under several names. */
  private TableInTransaction partOf(Table found) {
    for (TableInTransaction part : tables.values()) {
      if (part.start().name().equalsIgnoreCase(found.name())
          && Objects.equals(part.start().metadata().uuid(), found.metadata().uuid())) {
        return part;
      }
    }
    return tables.computeIfAbsent(found.name(), unused -> new TableInTransaction(found));
  }

  private void checkOpen() {
    if (ended) {
      throw TransactionErrors.ended();
    }
  }

  private static void tidy(Runnable deletion) {
    try {
      deletion.run();
    } catch (TarnException e) {
      LOG.warn("A transaction left unused files behind, which remove_orphan_files will find", e);
    }
  }
}
