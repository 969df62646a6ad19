package dev.tarn.it.catalog;

import dev.tarn.it.services.HiveMetastore;
import dev.tarn.it.services.Services;
import java.nio.file.Path;
import java.util.Map;

@Services
class HiveCatalogTest extends CatalogContract {
  private final HiveMetastore metastore;

  HiveCatalogTest(HiveMetastore metastore) {
    this.metastore = metastore;
  }

  @Override
  Map<String, String> options(Path folder) {
    return Map.of("uri", metastore.uri(), "warehouse", folder.toString());
  }

  @Override
  boolean nestsNamespaces() {
    return false;
  }

  @Override
  boolean holdsViews() {
    return false;
  }
}
