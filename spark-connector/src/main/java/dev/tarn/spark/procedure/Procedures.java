package dev.tarn.spark.procedure;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.spark.procedure.adopt.AdoptProcedures;
import dev.tarn.spark.procedure.api.Procedure;
import dev.tarn.spark.procedure.api.SparkProcedure;
import dev.tarn.spark.procedure.changelog.ChangelogProcedures;
import dev.tarn.spark.procedure.history.DescribeProcedures;
import dev.tarn.spark.procedure.history.RefProcedures;
import dev.tarn.spark.procedure.history.SnapshotProcedures;
import dev.tarn.spark.procedure.history.UndoProcedures;
import dev.tarn.spark.procedure.lakes.LakeProcedures;
import dev.tarn.spark.procedure.layout.LayoutProcedures;
import dev.tarn.spark.procedure.maintenance.CleanupProcedures;
import dev.tarn.spark.procedure.maintenance.RewriteProcedures;
import dev.tarn.spark.procedure.statistics.StatisticsProcedures;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.procedures.BoundProcedure;
import org.apache.spark.sql.connector.catalog.procedures.UnboundProcedure;
import org.apache.spark.sql.types.StructType;

/** Every procedure of a Tarn catalog. */
public final class Procedures {
  private static final String NAMESPACE = "system";

  /** Procedures that belong together, under their heading in docs/procedures.md. */
  public record Topic(String heading, List<Procedure> procedures) {}

  public static final List<Topic> TOPICS =
      List.of(
          new Topic("Branches and tags", RefProcedures.ALL),
          new Topic("Table layout", LayoutProcedures.ALL),
          new Topic("Snapshots", SnapshotProcedures.ALL),
          new Topic("Existing tables and files", AdoptProcedures.ALL),
          new Topic("Statistics", StatisticsProcedures.ALL),
          new Topic("The change feed", ChangelogProcedures.ALL),
          new Topic("Delta and DuckLake", LakeProcedures.ALL),
          new Topic("Undo", UndoProcedures.ALL),
          new Topic("Describing a table", DescribeProcedures.ALL),
          new Topic("Rewriting files", RewriteProcedures.ALL),
          new Topic("Deleting files", CleanupProcedures.ALL));

  private Procedures() {}

  /**
   * Finds a procedure by its name alone: Spark puts an unqualified {@code CALL optimize(...)} in
   * the current namespace, and that is to work too.
   */
  public static UnboundProcedure load(
      Identifier identifier, TableCatalog sparkCatalog, Catalog catalog) {
    return all()
        .filter(procedure -> procedure.name().equalsIgnoreCase(identifier.name()))
        .<UnboundProcedure>map(procedure -> new SparkProcedure(procedure, sparkCatalog, catalog))
        .findFirst()
        .orElseGet(() -> new Missing(identifier.name()));
  }

  public static Identifier[] list(String[] namespace) {
    boolean ours =
        namespace.length == 0
            || (namespace.length == 1 && NAMESPACE.equalsIgnoreCase(namespace[0]));
    return all()
        .filter(procedure -> ours)
        .map(procedure -> Identifier.of(new String[] {NAMESPACE}, procedure.name()))
        .toArray(Identifier[]::new);
  }

  private static Stream<Procedure> all() {
    return TOPICS.stream().flatMap(topic -> topic.procedures().stream());
  }

  /** Fails only when it is called, because Spark hides the message of a failure to load. */
  private record Missing(String name) implements UnboundProcedure {
    @Override
    public String description() {
      String names = all().map(Procedure::name).sorted().collect(Collectors.joining(", "));
      return "There is no procedure '%s'. Call one of: %s.".formatted(name, names);
    }

    @Override
    public BoundProcedure bind(StructType arguments) {
      throw new TarnException(ErrorCode.INVALID_ARGUMENT, description());
    }
  }
}
