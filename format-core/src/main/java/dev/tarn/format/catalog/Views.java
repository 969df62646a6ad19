package dev.tarn.format.catalog;

import dev.tarn.format.metadata.TableName;
import dev.tarn.format.metadata.ViewMetadata;
import dev.tarn.format.metadata.ViewVersion;
import dev.tarn.format.schema.Schema;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A catalog's views. They share their names, and so their error codes, with its tables. */
public interface Views {

  /** The views directly in a namespace, which must exist. */
  List<TableName> list(List<String> namespace);

  Optional<View> find(TableName name);

  /** Creates a view, or fails with {@code TABLE_EXISTS}. */
  View create(TableName name, Schema schema, ViewVersion version, Map<String, String> properties);

  /** Publishes metadata made from that of {@code base}, or fails with {@code COMMIT_RACE_LOST}. */
  View replace(View base, ViewMetadata next);

  void rename(TableName from, TableName to);

  /** Drops a view, and tells whether there was one. */
  boolean drop(TableName name);
}
