package dev.tarn.format.catalog.hive;

import dev.tarn.format.catalog.CatalogErrors;
import dev.tarn.format.catalog.DropLedger;
import dev.tarn.format.catalog.NameLength;
import dev.tarn.format.catalog.TableFolders;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.metadata.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.hive.metastore.api.AlreadyExistsException;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.InvalidObjectException;
import org.apache.hadoop.hive.metastore.api.InvalidOperationException;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.jspecify.annotations.Nullable;

/**
 * Namespaces are Hive's databases, so they have one level.
 *
 * @param warehouse where new databases go; null to let the metastore choose
 */
record HiveNamespaces(Metastore metastore, @Nullable String warehouse) implements DropLedger.Store {
  static final String LOCATION = "location";
  static final String NAME_RULE = "Hive allows only letters, digits and underscores";
  private static final int MAX_NAME_LENGTH = 128;

  private static final String COMMENT = "comment";

  /** No table can have this name. A lock on the database itself would wait for all its queries. */
  private static final String PROPERTIES_LOCK = "tarn-properties";

  @Override
  public List<List<String>> list(List<String> parent) {
    require(parent);
    return parent.isEmpty()
        ? metastore.read(client -> client.getAllDatabases()).stream().map(List::of).toList()
        : List.of();
  }

  @Override
  public Optional<Map<String, String>> find(List<String> namespace) {
    return database(namespace).map(HiveNamespaces::propertiesOf);
  }

  @Override
  public void create(List<String> namespace, Map<String, String> properties) {
    String name = String.join(".", namespace);
    if (namespace.size() != 1) {
      throw CatalogErrors.invalidName(name, "a Hive metastore's namespaces have one level");
    }
    NameLength.check(name, MAX_NAME_LENGTH);
    Database database = new Database();
    database.setName(name);
    if (warehouse != null) {
      database.setLocationUri(TableFolders.below(warehouse, List.of(name + ".db")));
    }
    describe(database, properties);
    metastore.change(
        client -> {
          try {
            client.createDatabase(database);
            return database;
          } catch (AlreadyExistsException e) {
            throw CatalogErrors.namespaceExists(namespace);
          } catch (InvalidObjectException e) {
            throw CatalogErrors.invalidName(name, NAME_RULE);
          }
        });
  }

  @Override
  public void update(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    Map<String, String> before = edit(namespace, updates, removals);
    for (String key : List.of(LOCATION, COMMENT)) {
      String old = before.getOrDefault(key, "");
      String wanted = updates.getOrDefault(key, removals.contains(key) ? "" : old);
      if (!wanted.equals(old) && properties(namespace).getOrDefault(key, "").equals(old)) {
        throw new TarnException(
            ErrorCode.UNSUPPORTED,
            """
            The Hive metastore kept the old %s of the namespace %s, as those of version 2.3 do. \
            Create a namespace with the %s that you want.\
            """
                .formatted(key, namespace.get(0), key));
      }
    }
  }

  @Override
  public boolean take(List<String> namespace, String key) {
    return edit(namespace, Map.of(), List.of(key)).containsKey(key);
  }

  @Override
  public boolean drop(List<String> namespace) {
    return database(namespace).isPresent()
        && metastore.change(
            client -> {
              try {
                client.dropDatabase(
                    namespace.get(0),
                    /* deleteData= */ false,
                    /* ignoreUnknownDb= */ true,
                    /* cascade= */ false);
                return true;
              } catch (InvalidOperationException e) {
                throw CatalogErrors.namespaceNotEmpty(namespace);
              }
            });
  }

  /** Returns the earlier properties. A metastore only replaces them all, so edits take turns. */
  private Map<String, String> edit(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    if (namespace.size() != 1) {
      throw CatalogErrors.noSuchNamespace(namespace);
    }
    return HiveLock.holding(
        metastore,
        new TableName(namespace, PROPERTIES_LOCK),
        () -> {
          // An embedded metastore has no locks, and all its clients are in this JVM.
          synchronized (HiveNamespaces.class) {
            return replace(namespace, updates, removals);
          }
        });
  }

  private Map<String, String> replace(
      List<String> namespace, Map<String, String> updates, Collection<String> removals) {
    Database database =
        database(namespace).orElseThrow(() -> CatalogErrors.noSuchNamespace(namespace));
    Map<String, String> before = propertiesOf(database);
    Map<String, String> properties = new TreeMap<>(before);
    removals.forEach(properties::remove);
    properties.putAll(updates);
    describe(database, properties);
    return metastore.change(
        client -> {
          client.alterDatabase(database.getName(), database);
          return before;
        });
  }

  private Optional<Database> database(List<String> namespace) {
    if (namespace.size() != 1) {
      return Optional.empty();
    }
    return metastore.read(
        client -> {
          try {
            return Optional.of(client.getDatabase(namespace.get(0)));
          } catch (NoSuchObjectException e) {
            return Optional.empty();
          }
        });
  }

  private static Map<String, String> propertiesOf(Database database) {
    Map<String, String> properties =
        new TreeMap<>(database.isSetParameters() ? database.getParameters() : Map.of());
    properties.put(LOCATION, database.getLocationUri());
    if (database.isSetDescription()) {
      properties.put(COMMENT, database.getDescription());
    }
    return properties;
  }

  private static void describe(Database database, Map<String, String> properties) {
    Map<String, String> parameters = new TreeMap<>(properties);
    Optional.ofNullable(parameters.remove(LOCATION)).ifPresent(database::setLocationUri);
    database.setDescription(parameters.remove(COMMENT));
    database.setParameters(parameters);
  }
}
