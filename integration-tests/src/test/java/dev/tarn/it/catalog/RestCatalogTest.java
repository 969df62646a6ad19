package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.DroppedTable;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.TableCommit;
import dev.tarn.format.catalog.View;
import dev.tarn.format.commit.Attempt;
import dev.tarn.format.commit.FileChange;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.maintenance.cleanup.Purge;
import dev.tarn.format.metadata.TableName;
import dev.tarn.format.schema.Field;
import dev.tarn.format.schema.Primitive;
import dev.tarn.format.schema.Schema;
import dev.tarn.it.services.RestServer;
import dev.tarn.it.services.Services;
import dev.tarn.it.services.TcpProxy;
import dev.tarn.it.services.TcpProxy.Fate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@Services
class RestCatalogTest extends CatalogContract {
  private final RestServer server;

  RestCatalogTest(RestServer server) {
    this.server = server;
  }

  @Override
  Map<String, String> options(Path folder) {
    return server.options();
  }

  @Test
  void listsPageByPageAndEscapesNames() throws IOException {
    List<TableName> names =
        Stream.of("a b", "c+d", "e?f&g", "h#i", "表")
            .map(odd -> new TableName(namespace, odd))
            .toList();
    names.forEach(table -> catalog.create(table, PLAIN));
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      Catalog paged =
          Fixtures.open(
              Fixtures.merged(RestServer.options(proxy.port()), Map.of("rest-page-size", "2")));
      proxy.takeRequests();

      assertThat(paged.listTables(namespace)).containsExactlyInAnyOrderElementsOf(names);
      assertThat(proxy.takeRequests()).hasSize(3);
      assertThat(names).allMatch(table -> paged.load(table).name().equals(table));
    }
  }

  @Test
  void findsACommitWhoseReplyWasLostWithoutSendingItAgain() throws IOException {
    Table table = catalog.create(name, PLAIN);
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      Catalog flaky = losingCommits(proxy, Fate.LOSE_REPLY);

      flaky.commit(Fixtures.setting(Fixtures.append(flaky, table, "once"), "a", "b"));

      assertThat(proxy.takeRequests()).filteredOn(line -> line.startsWith("POST")).hasSize(2);
      assertThat(Fixtures.files(peer.load(name))).containsExactly("once");
      assertThat(peer.load(name).metadata().properties()).containsEntry("a", "b");
    }
  }

  @Test
  void takesALostSequenceNumberForALostRaceWhateverTheServerCallsIt() throws IOException {
    Table table = Fixtures.append(catalog, catalog.create(name, PLAIN), "base");
    FileChange audit =
        FileChange.builder(FileChange.Intent.APPEND)
            .add(Fixtures.appending(table, "late").added())
            .branch("audit")
            .build();
    TableCommit late = TableCommit.of(table, audit.changesFrom(Attempt.on(table)));
    Fixtures.append(peer, table, "first");
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      proxy.editReplies(reply -> reply.replace("HTTP/1.1 409", "HTTP/1.1 400"));

      assertFails(ErrorCode.COMMIT_RACE_LOST, () -> losingCommits(proxy, Fate.PASS).commit(late));
    }
  }

  @Test
  void admitsThatARequestMayStillBeOnItsWay() throws IOException {
    Table table = catalog.create(name, PLAIN);
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      Catalog flaky = losingCommits(proxy, Fate.LOSE_REQUEST);

      assertFails(ErrorCode.COMMIT_OUTCOME_UNKNOWN, () -> Fixtures.append(flaky, table, "lost"));

      assertThat(proxy.takeRequests()).filteredOn(line -> line.startsWith("POST")).hasSize(1);
      assertThat(table.storage().list(table.metadata().metadataFolder()))
          .anyMatch(file -> file.name().endsWith(".avro"));
    }
  }

  @Test
  void findsOutAboutADropAndAnUndropThatAGatewayCalledFailed() throws IOException {
    catalog.create(name, PLAIN);
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      AtomicBoolean timingOut = new AtomicBoolean();
      proxy.decide(
          request -> {
            timingOut.compareAndSet(false, request.matches("(?s)(DELETE|POST \\S+/register) .*"));
            return Fate.PASS;
          });
      proxy.editReplies(
          reply ->
              timingOut.getAndSet(false)
                  ? "HTTP/1.1 504 Timeout\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                  : reply);
      Catalog flaky = Fixtures.open(RestServer.options(proxy.port()));

      DroppedTable dropped = flaky.drop(name).orElseThrow();
      assertThat(peer.listDropped()).contains(dropped);
      flaky.undrop(dropped);

      assertThat(peer.exists(name)).isTrue();
      assertThat(peer.listDropped()).doesNotContain(dropped);
    }
  }

  @Test
  void aPurgeThatMeetsAnUnfinishedUndropDeletesNothing() throws IOException {
    Table table = Fixtures.append(catalog, catalog.create(name, PLAIN), "a");
    DroppedTable dropped = catalog.drop(name).orElseThrow();
    try (TcpProxy proxy = new TcpProxy(server.port())) {
      List<Long> purged = new CopyOnWriteArrayList<>();
      proxy.decide(
          request -> {
            if (request.matches("(?s)POST \\S+/register .*")) {
              purged.add(Purge.dropped(peer, dropped, false));
            }
            return Fate.PASS;
          });

      Fixtures.open(RestServer.options(proxy.port())).undrop(dropped);

      assertThat(purged).containsExactly(0L);
      String list = table.metadata().currentSnapshot().orElseThrow().manifestList();
      assertThat(table.storage().exists(list)).isTrue();
    }
  }

  @Test
  void aViewThatTwoWritersReplaceGetsTheLaterOnesColumns() {
    View base =
        catalog.views().create(name, Fixtures.SCHEMA, Fixtures.viewOf("SELECT 1"), Map.of());

    for (String column : List.of("earlier", "later")) {
      Schema columns = Schema.of(Field.optional(1, column, Primitive.INT));
      catalog
          .views()
          .replace(base, base.metadata().redefined(columns, Fixtures.viewOf("SELECT 1 " + column)));
    }

    assertThat(peer.views().find(name).orElseThrow().metadata().schema().fields())
        .map(Field::name)
        .containsExactly("later");
  }

  private static Catalog losingCommits(TcpProxy proxy, Fate fate) {
    proxy.decide(request -> request.startsWith("POST") ? fate : Fate.PASS);
    return Fixtures.open(RestServer.options(proxy.port()));
  }
}
