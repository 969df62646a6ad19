package dev.tarn.it;

import java.util.Map;
import org.apache.iceberg.jdbc.JdbcCatalog;

/**
 * Iceberg's JDBC catalog, under the fixed name that Tarn's embedded catalog has inside its
 * database. It lets both engines call the catalog {@code lake} in SQL.
 */
public final class EmbeddedJdbcCatalog extends JdbcCatalog {
  @Override
  public void initialize(String name, Map<String, String> properties) {
    super.initialize("tarn", properties);
  }

  @Override
  public String name() {
    return Lake.CATALOG;
  }
}
