package dev.tarn.spark.table;

import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.Operation;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.evolution.ColumnProperties;
import dev.tarn.format.evolution.Folders;
import dev.tarn.format.evolution.PropertyUpdate;
import dev.tarn.format.evolution.SchemaUpdate;
import dev.tarn.format.evolution.SortOrders;
import dev.tarn.format.metadata.Change;
import dev.tarn.format.metadata.SnapshotRef;
import dev.tarn.format.metadata.TableMetadata;
import dev.tarn.spark.source.TableHandle;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.TableChange;

/** One ALTER TABLE statement as a commit. */
public record TableAlteration(TableHandle table, List<TableChange> alterations)
    implements Operation {

  static TarnException unsupported(TableChange change) {
    String fix =
        change instanceof TableChange.ClusterBy
            ? " Use ALTER TABLE ... WRITE ORDERED BY instead."
            : "";
    return new TarnException(
        ErrorCode.UNSUPPORTED,
        "The change %s is not supported.%s".formatted(change.getClass().getSimpleName(), fix));
  }

  @Override
  public List<Change> changesFrom(Attempt attempt) {
    TableMetadata base = attempt.base();
    SchemaUpdate schema = new SchemaUpdate(base);
    Map<String, String> properties = new LinkedHashMap<>(base.properties());
    List<Change> others = new ArrayList<>();
    for (TableChange alteration : alterations) {
      if (alteration instanceof TableChange.ColumnChange change) {
        new ColumnChanges(schema, properties).apply(change);
      } else if (alteration instanceof TableChange.SetProperty set) {
        others.addAll(setProperty(base, schema, set.property(), set.value(), properties));
      } else if (alteration instanceof TableChange.RemoveProperty remove) {
        SparkProperties.checkNotInternal(remove.property());
        properties.remove(remove.property());
      } else if (alteration instanceof TableChange.AddConstraint add) {
        checkStillValid(add, attempt);
        Constraints.add(add.constraint(), properties);
      } else if (alteration instanceof TableChange.DropConstraint drop) {
        Constraints.drop(drop, properties);
      } else {
        throw unsupported(alteration);
      }
    }
    List<Change> changes =
        new ArrayList<>(PropertyUpdate.removing(base, key -> !properties.containsKey(key)));
    // A bad value that another engine stored must not stand in the way of mending it, or anything
    // else.
    Map<String, String> changed = new LinkedHashMap<>(properties);
    changed.entrySet().removeAll(base.properties().entrySet());
    ColumnProperties.check(schema.schema(), changed.keySet());
    changes.addAll(PropertyUpdate.setting(base, changed));
    changes.addAll(schema.changes());
    changes.addAll(others);
    changes.addAll(Folders.leftBy(base, changes));
    if (alterations.stream().anyMatch(TableChange.AddConstraint.class::isInstance)) {
      // Spark has checked main.
      new ConstraintCheck(table, attempt.table(), changes).run(Set.of(SnapshotRef.MAIN));
    }
    return changes;
  }

  private static List<Change> setProperty(
      TableMetadata base,
      SchemaUpdate schema,
      String key,
      String value,
      Map<String, String> properties) {
    Map<String, String> given = Map.of(key, value);
    switch (key) {
      case TableCatalog.PROP_LOCATION -> {
        return List.of(new Change.SetLocation(value));
      }
      case SparkProperties.SORT_ORDER -> {
        return SortOrders.changesTo(
            base, SortOrders.initial(schema.schema(), SparkProperties.sortKeys(given)).fields());
      }
      case SparkProperties.CURRENT_SNAPSHOT_ID ->
          throw new TarnException(
              ErrorCode.INVALID_ARGUMENT,
              "'%s' cannot be set as a property. Call set_current_snapshot instead."
                  .formatted(key));
      case SparkProperties.IDENTIFIER_FIELDS ->
          schema.setIdentifierFields(SparkProperties.identifierFieldIds(given, schema.schema()));
      default -> properties.putAll(SparkProperties.stored(given));
    }
    return List.of();
  }

  /** Spark has checked the rows of one version, so no other may get the constraint. */
  private void checkStillValid(TableChange.AddConstraint add, Attempt attempt) {
    String version =
        Constraints.versionOf(
            TableHandle.of(table.catalogName(), table.catalog(), attempt.table()));
    if (add.validatedTableVersion() != null && !add.validatedTableVersion().equals(version)) {
      throw new TarnException(
          ErrorCode.COMMIT_CONFLICT,
          "The rows of the main branch are not those that were checked against '%s'. Run the statement again."
              .formatted(add.constraint().name()));
    }
  }
}
