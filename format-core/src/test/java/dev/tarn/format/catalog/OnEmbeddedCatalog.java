package dev.tarn.format.catalog;

import dev.tarn.format.catalog.connect.Catalogs;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test an empty catalog. */
public abstract class OnEmbeddedCatalog {
  protected Catalog catalog;

  @BeforeEach
  protected void openCatalog(@TempDir Path warehouse) {
    catalog = Catalogs.open("lake", Map.of("warehouse", warehouse.toString()));
  }

  @AfterEach
  protected void closeCatalog() {
    catalog.close();
  }
}
