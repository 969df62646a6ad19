package dev.tarn.format.catalog.jdbc;

import dev.tarn.format.storage.FileInfo;
import dev.tarn.format.storage.Locations;
import dev.tarn.format.storage.Storage;
import dev.tarn.format.storage.StorageErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;

/** The SQLite file in a local warehouse, and the cases in which it would be the wrong catalog. */
final class EmbeddedDatabase implements Connector {
  static final String FILE_NAME = "catalog.db";
  static final int LOCK_WAIT_MILLIS = 120_000;

  private static final int MAX_NAMESPACE_LEVELS_SEARCHED = 3;
  private static final Pattern HADOOP_VERSION = Pattern.compile("v\\d+\\..*metadata\\.json.*");
  private static final Set<String> NETWORK_FILE_SYSTEMS =
      Set.of(
          ("nfs nfs4 cifs smb3 smbfs afs afpfs ceph lustre gpfs beegfs webdav davfs fuse.sshfs"
                  + " fuse.s3fs fuse.gcsfuse fuse.glusterfs fuse.rclone fuse.ceph-fuse"
                  + " fuse.juicefs fuse.goofys")
              .split(" "));

  private final Path warehouse;
  private final Path file;
  private final @Nullable Object identity;

  /** Opens or creates the database of the warehouse. */
  EmbeddedDatabase(String warehouseLocation) {
    Storage.local().createFolder(warehouseLocation);
    this.warehouse = Path.of(Locations.path(warehouseLocation));
    this.file = warehouse.resolve(FILE_NAME);
    try {
      refuseNetworkMount(warehouse, Files.getFileStore(warehouse).type());
      if (!Files.exists(file)) {
        refuseHadoopTables(warehouse.toString(), MAX_NAMESPACE_LEVELS_SEARCHED + 1);
        create();
      }
      this.identity = identity();
    } catch (IOException e) {
      throw StorageErrors.failed("open", file.toString(), e);
    }
  }

  static void refuseNetworkMount(Path warehouse, String fileSystem) {
    if (NETWORK_FILE_SYSTEMS.contains(fileSystem)) {
      throw JdbcErrors.networkMount(warehouse, fileSystem);
    }
  }

  @Override
  public Connection connect() throws SQLException {
    return connect(file);
  }

  @Override
  public String description() {
    return file.toString();
  }

  /** An open connection would go on committing to a deleted file. */
  @Override
  public void checkUsable() {
    try {
      if (!Objects.equals(identity, identity())) {
        throw JdbcErrors.replaced(file);
      }
    } catch (NoSuchFileException e) {
      throw JdbcErrors.replaced(file);
    } catch (IOException e) {
      throw StorageErrors.failed("open", file.toString(), e);
    }
  }

  /** Refuses a warehouse whose tables point into the folder that it came from. */
  void refuseIfMoved(Database database) {
    String origin = database.run(this::origin);
    try {
      if (!Files.exists(Path.of(origin)) || !Files.isSameFile(Path.of(origin), warehouse)) {
        throw JdbcErrors.moved(warehouse, origin);
      }
    } catch (IOException e) {
      throw StorageErrors.failed("open", origin, e);
    }
  }

  /** Where the warehouse was first used. A database that another engine made has no record. */
  private String origin(Sql sql) throws SQLException {
    if (!CatalogSchema.canSelect(sql, "location", "tarn_warehouse")) {
      claim(sql);
    }
    return sql.strings("SELECT location FROM tarn_warehouse").get(0);
  }

  private void claim(Sql sql) throws SQLException {
    if (CatalogSchema.canSelect(sql, "catalog_name", CatalogSchema.TABLES)) {
      List<String> names = sql.strings("SELECT DISTINCT catalog_name FROM iceberg_tables");
      if (!names.isEmpty() && !names.contains(JdbcCatalog.EMBEDDED_NAME)) {
        throw JdbcErrors.anotherCatalog(file, names.get(0));
      }
    }
    CatalogSchema.createMissing(sql);
    sql.update(
        "CREATE TABLE IF NOT EXISTS tarn_warehouse AS SELECT ? AS location", warehouse.toString());
  }

  /** Builds the database aside, as processes that race to change its journal mode can deadlock. */
  private void create() throws IOException {
    Path draft = warehouse.resolve("." + UUID.randomUUID() + ".tmp");
    try {
      try (Connection connection = connect(draft)) {
        Sql sql = new Sql(connection);
        connection.setAutoCommit(false);
        claim(sql);
        connection.setAutoCommit(true);
        // The write-ahead log makes a commit one sync, and lets readers run beside it.
        sql.strings("PRAGMA journal_mode = WAL");
      } catch (SQLException e) {
        throw new IOException(e.getMessage(), e);
      }
      Storage.local().createIfAbsent(file.toString(), Files.readAllBytes(draft));
    } finally {
      Files.deleteIfExists(draft);
    }
  }

  private static Connection connect(Path database) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setSynchronous(SQLiteConfig.SynchronousMode.FULL);
    config.setBusyTimeout(LOCK_WAIT_MILLIS);
    return config.createConnection("jdbc:sqlite:" + database.toUri());
  }

  private @Nullable Object identity() throws IOException {
    return Files.readAttributes(file, BasicFileAttributes.class).fileKey();
  }

  private void refuseHadoopTables(String folder, int depth) {
    Storage storage = Storage.local();
    for (FileInfo child : storage.list(folder)) {
      if (child.isFolder() && Files.isReadable(Path.of(child.path()))) {
        List<FileInfo> metadata = storage.list(Locations.join(child.path(), "metadata"));
        if (metadata.stream().anyMatch(entry -> HADOOP_VERSION.matcher(entry.name()).matches())) {
          throw JdbcErrors.holdsHadoopTables(warehouse, Path.of(child.path()));
        }
        if (depth > 1) {
          refuseHadoopTables(child.path(), depth - 1);
        }
      }
    }
  }
}
