package dev.tarn.it.catalog;

import static dev.tarn.it.catalog.Fixtures.PLAIN;
import static dev.tarn.it.catalog.Fixtures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.format.catalog.Catalog;
import dev.tarn.format.catalog.Table;
import dev.tarn.format.catalog.connect.Catalogs;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.Services;
import dev.tarn.it.services.TcpProxy;
import dev.tarn.it.services.TcpProxy.Fate;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

@Services
class S3HadoopCatalogTest extends HadoopCatalogTest {
  private final Minio minio;

  S3HadoopCatalogTest(Minio minio) {
    this.minio = minio;
  }

  @Override
  Map<String, String> options(Path folder) {
    return minio.options();
  }

  @Test
  void recognisesItsOwnCommitWhenTheReplyIsLost() throws IOException {
    try (TcpProxy proxy = new TcpProxy(minio.port())) {
      Catalog flaky = Fixtures.open(minio.options(proxy.port()));
      Table table = flaky.create(name, PLAIN);
      AtomicBoolean armed = new AtomicBoolean(true);
      proxy.decide(
          request ->
              request.matches("(?s)PUT \\S+/v2.metadata.json .*") && armed.getAndSet(false)
                  ? Fate.LOSE_REPLY
                  : Fate.PASS);

      Fixtures.append(flaky, table, "once");

      assertThat(armed).isFalse();
      assertThat(Fixtures.files(flaky.load(name))).containsExactly("once");
    }
  }

  @Test
  void readsWhateverKindOfStreamTheSessionPrefers() {
    catalog.create(name, PLAIN);

    for (String kind : List.of("analytics", "prefetch")) {
      Catalog other = Catalogs.open("lake", options, Map.of("fs.s3a.input.stream.type", kind));
      assertThat(other.load(name).metadata().schema())
          .isEqualTo(catalog.load(name).metadata().schema());
    }
  }

  @Test
  void sendsTheAclAndStorageClassAsIcebergSpellsThem() throws IOException {
    Map<String, String> chosen =
        Map.of(
            "s3.acl", "bucket-owner-full-control", "s3.write.storage-class", "REDUCED_REDUNDANCY");
    try (TcpProxy proxy = new TcpProxy(minio.port())) {
      List<String> sent = new CopyOnWriteArrayList<>();
      proxy.decide(
          request -> {
            sent.addAll(request.lines().toList());
            return Fate.PASS;
          });

      Fixtures.open(Fixtures.merged(minio.options(proxy.port()), chosen)).create(name, PLAIN);

      assertThat(sent)
          .contains(
              "x-amz-acl: bucket-owner-full-control", "x-amz-storage-class: REDUCED_REDUNDANCY");
    }
  }

  @Test
  void refusesToRunWithDeletionTurnedOff() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> Fixtures.open(Fixtures.merged(options, Map.of("s3.delete-enabled", "False"))));
  }

  @Test
  void refusesAStoreThatIgnoresTheCondition() throws IOException {
    try (TcpProxy proxy = new TcpProxy(minio.port())) {
      proxy.editReplies(
          reply ->
              reply.startsWith("HTTP/1.1 412")
                  ? "HTTP/1.1 200 OK\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
                  : reply);
      Catalog careless = Fixtures.open(minio.options(proxy.port()));

      assertFails(ErrorCode.UNSUPPORTED, () -> careless.create(name, PLAIN))
          .withMessageContaining("ignores If-None-Match");
      assertThat(careless.exists(name)).isFalse();
    }
  }
}
