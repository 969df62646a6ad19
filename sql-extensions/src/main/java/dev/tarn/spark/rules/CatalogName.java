package dev.tarn.spark.rules;

import dev.tarn.format.metadata.TableName;
import dev.tarn.spark.TarnCatalog;
import dev.tarn.spark.TarnSessionCatalog;
import dev.tarn.spark.compat.SessionCatalogs;
import dev.tarn.spark.compat.Trees;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.table.TableLoader;
import dev.tarn.spark.table.TarnTable;
import dev.tarn.spark.table.Travel;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.Identifier;
import scala.collection.immutable.Seq;

/**
 * A name in a statement that falls in a Tarn catalog, completed from the session's current catalog
 * and namespace.
 */
public record CatalogName(TarnCatalog catalog, TableName name) {

  /** Resolves a name that does not mean a temporary view even if there is one. */
  public static Optional<CatalogName> resolve(SparkSession spark, Seq<String> typed) {
    List<String> parts = SqlNames.qualify(spark, Trees.list(typed));
    return tarnCatalog(spark, parts.get(0))
        .map(
            catalog ->
                new CatalogName(
                    catalog, TableName.of(parts.subList(1, parts.size()).toArray(String[]::new))));
  }

  /** Resolves a name unless a temporary view has it. */
  public static Optional<CatalogName> resolveTable(SparkSession spark, Seq<String> typed) {
    return spark.sessionState().catalog().isTempView(typed)
        ? Optional.empty()
        : resolve(spark, typed);
  }

  public static Optional<TarnCatalog> tarnCatalog(SparkSession spark, String catalogName) {
    return SqlNames.isTarnCatalog(spark, catalogName)
            && SessionCatalogs.named(spark, catalogName) instanceof TarnCatalog catalog
        ? Optional.of(catalog)
        : Optional.empty();
  }

  public Identifier identifier() {
    return TableLoader.identifierOf(name);
  }

  /** The catalog's name, then the namespace's levels, then the name itself. */
  public List<String> parts() {
    return Stream.concat(Stream.of(catalog.name()), name.parts().stream()).toList();
  }

  /** Whether this is a Hive or Parquet table that Tarn's session catalog only passes on. */
  public boolean isSparksOwn() {
    return catalog instanceof TarnSessionCatalog session && session.isSparks(identifier());
  }

  public Optional<TarnTable> findTable() {
    return new TableLoader(catalog.name(), catalog.catalog())
        .load(name, Travel.NONE)
        .filter(TarnTable.class::isInstance)
        .map(TarnTable.class::cast);
  }
}
