package dev.tarn.it;

import java.nio.file.Path;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.sql.SparkSession;

/**
 * An empty warehouse with one namespace, which Tarn and Iceberg both see as the current namespace
 * of the catalog {@code lake}. Make one per test; it needs no closing.
 *
 * <pre>{@code
 * private final Lake lake = Lake.create();
 *
 * lake.run("CREATE TABLE t (id INT, name STRING)", "INSERT INTO t VALUES (1, NULL)");
 * assertThat(lake.rows("SELECT * FROM t")).containsExactly("1 | NULL");
 * assertThat(lake.iceberg().value("SELECT count(*) FROM t")).isEqualTo("1");
 * }</pre>
 */
public final class Lake {
  /** What Spark calls the catalog. */
  public static final String CATALOG = "lake";

  private static final AtomicInteger CREATED = new AtomicInteger();

  private final String namespace = "ns" + CREATED.incrementAndGet();
  private final Path warehouse = SharedSpark.newFolder(namespace + "/warehouse");
  private final Path scratch = SharedSpark.newFolder(namespace + "/scratch");
  private final Map<String, String> catalogOptions;
  private final Map<Engine, Session> sessions = new EnumMap<>(Engine.class);
  private boolean namespaceCreated;

  private Lake(Map<String, String> catalogOptions) {
    this.catalogOptions = Map.copyOf(catalogOptions);
  }

  /** A lake on Tarn's default catalog, the embedded SQLite one. */
  public static Lake create() {
    return new Lake(Map.of());
  }

  /** A lake on a catalog with these options. {@code warehouse} defaults to a new folder. */
  public static Lake create(Map<String, String> catalogOptions) {
    return new Lake(catalogOptions);
  }

  /** A lake on a catalog of folders only. */
  public static Lake hadoop() {
    return new Lake(Map.of("type", "hadoop"));
  }

  public String namespace() {
    return namespace;
  }

  public Path warehouse() {
    return warehouse;
  }

  /** Where a table of this name is first created. */
  public Path folderOf(String table) {
    return warehouse.resolve(namespace).resolve(table);
  }

  /** An empty folder outside the warehouse. */
  public Path scratch() {
    return scratch;
  }

  public Session tarn() {
    return session(Engine.TARN);
  }

  public Session iceberg() {
    return session(Engine.ICEBERG);
  }

  /** This engine's usual session. */
  public synchronized Session session(Engine engine) {
    Session session = sessions.get(engine);
    if (session == null) {
      session = newSession(engine);
      sessions.put(engine, session);
    }
    return session;
  }

  /** A further session, with its own settings and catalog instance, over the same tables. */
  public synchronized Session newSession(Engine engine) {
    if (engine == Engine.ICEBERG && !namespaceCreated && !catalogOptions.containsKey("type")) {
      // The embedded catalog's database is Tarn's to create.
      tarn();
    }
    SparkSession spark = SharedSpark.newSession(engine);
    String prefix = "spark.sql.catalog." + CATALOG;
    spark.conf().set(prefix, engine.catalogClass());
    optionsFor(engine).forEach((key, value) -> spark.conf().set(prefix + "." + key, value));
    Session session = new Session(spark);
    if (!namespaceCreated) {
      session.run("CREATE NAMESPACE " + CATALOG + "." + namespace);
      namespaceCreated = true;
    }
    session.run("USE " + CATALOG + "." + namespace);
    return session;
  }

  /** Tarn's {@link Session#spark}. */
  public SparkSession spark() {
    return tarn().spark();
  }

  /** Tarn's {@link Session#run}. */
  public void run(String... statements) {
    tarn().run(statements);
  }

  /** Tarn's {@link Session#rows(String)}. */
  public List<String> rows(String sql) {
    return tarn().rows(sql);
  }

  /** Tarn's {@link Session#value}. */
  public String value(String sql) {
    return tarn().value(sql);
  }

  private Map<String, String> optionsFor(Engine engine) {
    Map<String, String> options = new HashMap<>(catalogOptions);
    options.putIfAbsent("warehouse", warehouse.toString());
    if (engine == Engine.ICEBERG) {
      // Iceberg would otherwise miss Tarn's commits for 30 seconds.
      options.put("cache-enabled", "false");
      if (!options.containsKey("type")) {
        options.put("catalog-impl", EmbeddedJdbcCatalog.class.getName());
        options.put("uri", "jdbc:sqlite:" + options.get("warehouse") + "/catalog.db");
      }
    }
    return options;
  }
}
