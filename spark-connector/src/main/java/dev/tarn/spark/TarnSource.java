package dev.tarn.spark;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.spark.compat.SessionCatalogs;
import dev.tarn.spark.convert.SparkTransforms;
import dev.tarn.spark.procedure.api.SqlNames;
import dev.tarn.spark.source.SnapshotOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.connector.catalog.CatalogV2Util;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsCatalogOptions;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * {@code format("tarn")}: turns the argument of {@code load} or {@code save} into a table of a Tarn
 * catalog.
 */
public class TarnSource implements DataSourceRegister, SupportsCatalogOptions {
  @Override
  public String shortName() {
    return "tarn";
  }

  @Override
  public String extractCatalog(CaseInsensitiveStringMap options) {
    return qualifiedName(options).get(0);
  }

  @Override
  public Identifier extractIdentifier(CaseInsensitiveStringMap options) {
    List<String> name = qualifiedName(options);
    return Identifier.of(
        name.subList(1, name.size() - 1).toArray(String[]::new), name.get(name.size() - 1));
  }

  @Override
  public Optional<String> extractTimeTravelVersion(CaseInsensitiveStringMap options) {
    return Optional.ofNullable(
        SnapshotOptions.inSparkTerms(options).get(SnapshotOptions.VERSION_AS_OF.name()));
  }

  @Override
  public Optional<String> extractTimeTravelTimestamp(CaseInsensitiveStringMap options) {
    return Optional.ofNullable(
        SnapshotOptions.inSparkTerms(options).get(SnapshotOptions.TIMESTAMP_AS_OF.name()));
  }

  /** Streams ask for the schema and the table here, and not through the catalog. */
  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return CatalogV2Util.v2ColumnsToStructType(load(options).columns());
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return load(new CaseInsensitiveStringMap(options));
  }

  private Table load(CaseInsensitiveStringMap options) {
    TableCatalog catalog =
        (TableCatalog) SessionCatalogs.named(SparkSession.active(), extractCatalog(options));
    try {
      return catalog.loadTable(extractIdentifier(options));
    } catch (NoSuchTableException e) {
      throw new TarnException(ErrorCode.TABLE_NOT_FOUND, e.getSimpleMessage(), e);
    }
  }

  private static List<String> qualifiedName(CaseInsensitiveStringMap options) {
    String path = options.get("path");
    if (path == null) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT, "Name one table, as in load(\"lake.shop.orders\").");
    }
    SparkSession spark = SparkSession.active();
    if (FolderSource.isFolder(path)) {
      return FolderSource.qualify(spark, path);
    }
    List<String> name = SqlNames.qualify(spark, SqlNames.parse(path));
    if (!SqlNames.isTarnCatalog(spark, name.get(0))) {
      throw new TarnException(
          ErrorCode.TABLE_NOT_FOUND,
          "%s is not in a Tarn catalog. Start the name with the catalog's."
              .formatted(SparkTransforms.quote(name)));
    }
    return name;
  }
}
