package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.assertFails;
import static dev.tarn.it.catalog.Fixtures.merged;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.storage.Storage;
import dev.tarn.it.Lake;
import dev.tarn.it.rowlevel.Gate;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.Postgres;
import dev.tarn.it.services.RestServer;
import dev.tarn.it.services.Services;
import dev.tarn.it.services.TcpProxy;
import java.io.IOException;
import java.io.StringWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.apache.logging.log4j.core.config.Configurator;
import org.apache.logging.log4j.core.layout.PatternLayout;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

@Services
class CredentialsTest {
  private static Minio minio;
  private static RestServer rest;

  @BeforeAll
  static void start(Minio shared) throws IOException, InterruptedException {
    minio = shared;
    rest = new RestServer(minio.options());
  }

  @AfterAll
  static void stop() throws InterruptedException {
    rest.close();
  }

  @Test
  void renewsTokensAndKeysThatExpireDuringAJob() throws IOException {
    try (TcpProxy s3 = new TcpProxy(minio.port());
        Gateway gateway = new Gateway(rest, minio, s3.port(), Duration.ofSeconds(1))) {
      AtomicInteger expiredRequests = new AtomicInteger();
      s3.decide(
          request -> {
            expiredRequests.addAndGet(gateway.usesRevoked(request) ? 1 : 0);
            return TcpProxy.Fate.PASS;
          });
      Lake lake = Lake.create(gateway.options());
      lake.run(createIn(minio.newFolder("s3"), "t"));

      new Gate(lake).race("INSERT INTO t SELECT gate(int(id)) FROM range(1)", gateway::expireAll);

      assertThat(lake.rows("SELECT * FROM t")).containsExactlyInAnyOrder("7", "0");
      assertThat(expiredRequests).hasValue(0);
      assertThat(gateway.refusedTokens()).isZero();
    }
  }

  @Test
  void keepsEachTablesKeysToItselfAndReplacesARevokedToken() throws IOException {
    try (Gateway gateway = new Gateway(rest, minio, minio.port(), Duration.ofHours(1))) {
      Lake lake = Lake.create(gateway.options());
      lake.run(createIn(minio.newFolder("s3"), "t"), createIn(minio.newFolder("s3a"), "u"));
      Catalog catalog = Fixtures.open(gateway.options());
      Table t = catalog.load(TableName.of(lake.namespace(), "t"));
      gateway.revokeAll();
      Table u = catalog.load(TableName.of(lake.namespace(), "u"));

      assertThat(u.storage().read(u.metadataFile())).isNotEmpty();
      assertFails(ErrorCode.STORAGE_FAILURE, () -> t.storage().read(u.metadataFile()));
      assertThat(lake.value("SELECT * FROM t JOIN u USING (id)")).isEqualTo("7");
    }
  }

  @Test
  void heedsWhatTheServerSaysAboutATableAndItsOwnLoad() throws IOException {
    try (Gateway gateway = new Gateway(rest, minio, minio.port(), Duration.ofHours(1))) {
      Catalog catalog = Fixtures.open(gateway.options());
      catalog.namespaces().create(List.of("heeded"), Map.of());
      Table table = catalog.create(TableName.of("heeded", "t"), Fixtures.PLAIN);

      gateway.configureTables(Map.of("token", "for-this-table"));
      gateway.throttle();
      assertThat(Fixtures.files(Fixtures.append(catalog, table, "a"))).containsExactly("a");

      gateway.configureTables(Map.of("scan-planning-mode", "server"));
      assertFails(ErrorCode.UNSUPPORTED, () -> catalog.load(table.name()))
          .withMessageContaining("plan every scan");
    }
  }

  @Test
  void showsNoSecretInLogsPlansErrorsOrMetadata(Postgres postgres) throws IOException {
    StringWriter seen = new StringWriter();
    try (Gateway gateway = new Gateway(rest, minio, minio.port(), Duration.ofHours(1));
        LogCapture capture = new LogCapture(seen)) {
      Map<String, String> database = merged(minio.options(), postgres.newCatalog());
      exercise(database, seen);
      exercise(gateway.options(), seen);
      String wrong = "mistyped-secret-55aa";
      String uri = database.get("uri");
      for (Map<String, String> broken :
          List.of(
              merged(database, Map.of("jdbc.password", wrong)),
              merged(
                  database,
                  Map.of("uri", uri.replace("postgresql", "unknown") + "&password=" + wrong)),
              merged(database, Map.of("s3.secret-access-key", wrong)),
              merged(gateway.options(), Map.of("credential", "tarn:" + wrong)),
              merged(gateway.options(), Map.of("header.Authorization", "Bearer " + wrong)))) {
        Throwable failure =
            catchThrowable(
                () -> Fixtures.open(broken).create(TableName.of("n", "t"), Fixtures.PLAIN));
        seen.append(ExceptionUtils.getStackTrace(failure));
        assertThat(failure).isNotNull();
      }

      List<String> secrets = new ArrayList<>(gateway.secrets());
      secrets.addAll(List.of(wrong, Minio.SECRET_KEY, Postgres.PASSWORD));
      assertThat(seen.toString())
          .contains("DAGScheduler", "BatchScan", "table-uuid", "invalid_client");
      assertThat(seen.toString().lines().filter(line -> secrets.stream().anyMatch(line::contains)))
          .isEmpty();
    }
  }

  private void exercise(Map<String, String> options, StringWriter seen) {
    Lake lake = Lake.create(options);
    String folder = minio.newFolder("s3");
    lake.run(createIn(folder, "t"), "UPDATE t SET id = 8");
    for (String statement :
        List.of(
            "EXPLAIN EXTENDED SELECT * FROM t WHERE id % 2 = 0",
            "EXPLAIN EXTENDED INSERT INTO t SELECT * FROM t",
            "DESCRIBE EXTENDED t",
            "SHOW CREATE TABLE t")) {
      seen.append(lake.rows(statement).toString());
    }
    Table table = Fixtures.open(options).load(TableName.of(lake.namespace(), "t"));
    seen.append(table.toString());
    Storage admin = Fixtures.open(minio.options()).storage();
    admin.walk(folder, file -> seen.append(new String(admin.read(file.path()), ISO_8859_1)));
  }

  private static String createIn(String folder, String table) {
    return "CREATE TABLE %s LOCATION '%s' AS SELECT 7L AS id".formatted(table, folder);
  }

  /** Collects everything that Tarn logs, and what the libraries under it log by default. */
  private static final class LogCapture implements AutoCloseable {
    private final Logger root = (Logger) LogManager.getRootLogger();
    private final Level level = root.getLevel();
    private final List<Appender> usual = List.copyOf(root.getAppenders().values());
    private final WriterAppender appender;

    LogCapture(StringWriter target) {
      appender =
          WriterAppender.newBuilder()
              .setName("capture")
              .setTarget(target)
              .setLayout(PatternLayout.newBuilder().withPattern("%c %m%n").build())
              .build();
      appender.start();
      usual.forEach(root::removeAppender);
      root.addAppender(appender);
      Configurator.setLevel(Map.of("", Level.INFO, "dev.tarn", Level.TRACE));
    }

    @Override
    public void close() {
      Configurator.setLevel(Map.of("", level, "dev.tarn", level));
      root.removeAppender(appender);
      usual.forEach(root::addAppender);
    }
  }
}
