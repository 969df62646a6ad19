package dev.tarn.spark;

import static java.util.Objects.requireNonNull;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.connect.Catalogs;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.storage.HadoopSettings;
import dev.tarn.spark.source.Prerequisites;
import dev.tarn.spark.source.SessionTransaction;
import dev.tarn.spark.source.SparkCatalogOptions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.analysis.NamespaceAlreadyExistsException;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** The part of {@link TarnCatalog} that opens the underlying catalog and manages its namespaces. */
public abstract class NamespaceCatalog implements SupportsNamespaces {
  private @Nullable Opened opened;

  private volatile @Nullable SparkSession session;

  private record Opened(String name, CaseInsensitiveStringMap options, Catalog catalog) {}

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    Prerequisites.checkForCatalog(name);
    Map<String, String> hadoopSettings =
        HadoopSettings.overrides(SparkSession.active().sessionState().newHadoopConf());
    session = SparkSession.active();
    opened = new Opened(name, options, open(name, options.asCaseSensitiveMap(), hadoopSettings));
  }

  /** Opens the underlying catalog. */
  protected Catalog open(String name, Map<String, String> options, Map<String, String> hadoop) {
    return Catalogs.open(name, options, hadoop);
  }

  @Override
  public String name() {
    return opened().name();
  }

  /** The catalog that holds the tables, seen through the session's transaction if one is open. */
  public Catalog catalog() {
    return SessionTransaction.view(session(), name(), opened().catalog());
  }

  /**
   * Names this catalog's session. Spark makes a catalog for each, but another may have been active
   * when it did.
   */
  public void belongTo(SparkSession owner) {
    session = owner;
  }

  protected SparkSession session() {
    return requireNonNull(session, "Spark has not initialized the catalog");
  }

  protected CaseInsensitiveStringMap options() {
    return opened().options();
  }

  @Override
  public String[] defaultNamespace() {
    return SparkCatalogOptions.DEFAULT_NAMESPACE
        .findIn(options())
        .map(name -> name.split("\\."))
        .orElse(new String[0]);
  }

  @Override
  public String[][] listNamespaces() throws NoSuchNamespaceException {
    return toArrays(catalog().namespaces().list(List.of()));
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    return toArrays(catalog().namespaces().list(existing(namespace)));
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return catalog().namespaces().exists(List.of(namespace));
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    return catalog().namespaces().find(existing(namespace)).orElse(Map.of());
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> properties)
      throws NamespaceAlreadyExistsException {
    try {
      catalog().namespaces().create(List.of(namespace), properties);
    } catch (TarnException e) {
      if (e.code() == ErrorCode.NAMESPACE_EXISTS) {
        throw new NamespaceAlreadyExistsException(namespace);
      }
      throw e;
    }
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes)
      throws NoSuchNamespaceException {
    Map<String, String> updates = new LinkedHashMap<>();
    List<String> removals = new ArrayList<>();
    for (NamespaceChange change : changes) {
      if (change instanceof NamespaceChange.SetProperty set) {
        updates.put(set.property(), set.value());
      } else {
        removals.add(((NamespaceChange.RemoveProperty) change).property());
      }
    }
    catalog().namespaces().update(existing(namespace), updates, removals);
  }

  /** With {@code cascade}, the tables inside are dropped as by DROP TABLE: their files stay. */
  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    List<String> levels = existing(namespace);
    if (levels.isEmpty()) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          "'%s' is a catalog, not a namespace. Name the namespace to drop.".formatted(name()));
    }
    if (cascade) {
      dropContents(levels);
    }
    return catalog().namespaces().drop(levels);
  }

  protected List<String> existing(String[] namespace) throws NoSuchNamespaceException {
    if (!namespaceExists(namespace)) {
      throw new NoSuchNamespaceException(namespace);
    }
    return List.of(namespace);
  }

  private void dropContents(List<String> namespace) {
    catalog().views().list(namespace).forEach(catalog().views()::drop);
    catalog().listTables(namespace).forEach(catalog()::drop);
    for (List<String> child : catalog().namespaces().list(namespace)) {
      dropContents(child);
      catalog().namespaces().drop(child);
    }
  }

  private Opened opened() {
    return requireNonNull(opened, "Spark has not initialized the catalog");
  }

  private static String[][] toArrays(List<List<String>> namespaces) {
    return namespaces.stream()
        .map(levels -> levels.toArray(String[]::new))
        .toArray(String[][]::new);
  }
}
