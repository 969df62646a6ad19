package dev.tarn.format.catalog.jdbc;

import static dev.tarn.format.catalog.jdbc.CatalogSchema.BY_NAME;

import dev.tarn.format.metadata.TableName;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The rows of {@code iceberg_tables} that are of one type.
 *
 * @param type "TABLE" or "VIEW"; null in the older layout, which has only tables
 */
record PointerRows(String catalogName, @Nullable String type) {

  Optional<String> find(Sql sql, TableName name) throws SQLException {
    if (!CatalogSchema.canHold(name.namespace())) {
      return Optional.empty();
    }
    return sql
        .strings(
            "SELECT metadata_location FROM iceberg_tables" + BY_NAME + ofType(),
            catalogName,
            namespaceOf(name),
            name.name())
        .stream()
        .findFirst();
  }

  List<TableName> list(Sql sql, List<String> namespace) throws SQLException {
    return sql.query(
        "SELECT table_name FROM iceberg_tables WHERE catalog_name = ? AND table_namespace = ?"
            + ofType()
            + " ORDER BY table_name",
        row -> new TableName(namespace, row.getString(1)),
        catalogName,
        CatalogSchema.encode(namespace));
  }

  /** Every pointer, from one statement and so from one moment. */
  Map<TableName, String> all(Sql sql) throws SQLException {
    return sql
        .query(
            "SELECT table_namespace, table_name, metadata_location FROM iceberg_tables WHERE"
                + " catalog_name = ?"
                + ofType(),
            row ->
                Map.entry(
                    new TableName(CatalogSchema.decode(row.getString(1)), row.getString(2)),
                    row.getString(3)),
            catalogName)
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** Breaks the key if the name is taken. */
  boolean insert(Sql sql, TableName name, String location) throws SQLException {
    return sql.update(
        "INSERT INTO iceberg_tables (catalog_name, table_namespace, table_name, metadata_location"
            + (type == null
                ? ") VALUES (?, ?, ?, ?)"
                : ", iceberg_type) VALUES (?, ?, ?, ?, '" + type + "')"),
        catalogName,
        namespaceOf(name),
        name.name(),
        location);
  }

  /** Also locks the row when {@code from} equals {@code to}. */
  boolean move(Sql sql, TableName name, String from, String to) throws SQLException {
    String previous = from.equals(to) ? "" : "previous_metadata_location = metadata_location, ";
    return sql.update(
        "UPDATE iceberg_tables SET "
            + previous
            + "metadata_location = ?"
            + BY_NAME
            + " AND metadata_location = ?",
        to,
        catalogName,
        namespaceOf(name),
        name.name(),
        from);
  }

  /** Breaks the key if the new name is taken. */
  boolean rename(Sql sql, TableName from, TableName to) throws SQLException {
    return sql.update(
        "UPDATE iceberg_tables SET table_namespace = ?, table_name = ?" + BY_NAME + ofType(),
        namespaceOf(to),
        to.name(),
        catalogName,
        namespaceOf(from),
        from.name());
  }

  boolean delete(Sql sql, TableName name, String location) throws SQLException {
    return sql.update(
        "DELETE FROM iceberg_tables" + BY_NAME + " AND metadata_location = ?",
        catalogName,
        namespaceOf(name),
        name.name(),
        location);
  }

  private String ofType() {
    return type == null ? "" : " AND COALESCE(iceberg_type, 'TABLE') = '" + type + "'";
  }

  private static String namespaceOf(TableName name) {
    return CatalogSchema.encode(name.namespace());
  }
}
