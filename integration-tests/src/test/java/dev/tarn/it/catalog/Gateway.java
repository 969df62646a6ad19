package dev.tarn.it.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.tarn.it.services.Minio;
import dev.tarn.it.services.RestServer;
import dev.tarn.it.services.Server;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.ThreadUtils;
import software.amazon.awssdk.services.sts.model.Credentials;

/** Adds to Iceberg's servlet what a production catalog has: OAuth2, and keys for one table each. */
final class Gateway implements AutoCloseable {
  static final String CLIENT_SECRET = "client-secret-71b3d0";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final HttpServer server = HttpServer.create(new InetSocketAddress(Server.HOST, 0), 0);
  private final HttpClient client =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final RestServer catalog;
  private final Minio minio;
  private final int s3Port;
  private final Duration life;
  private final Set<String> issued = ConcurrentHashMap.newKeySet();
  private final Set<String> revoked = ConcurrentHashMap.newKeySet();
  private final AtomicInteger refusedTokens = new AtomicInteger();
  private final List<String> secrets = new CopyOnWriteArrayList<>(List.of(CLIENT_SECRET));

  private volatile Map<String, String> tableConfig = Map.of();
  private volatile boolean throttleNext;
  private volatile long throttledUntilMillis;

  /**
   * Tokens and keys are said to last for {@code life}, but work until they are revoked, so that a
   * slow machine changes no outcome. The keys are for MinIO behind {@code s3Port}.
   */
  Gateway(RestServer catalog, Minio minio, int s3Port, Duration life) throws IOException {
    this.catalog = catalog;
    this.minio = minio;
    this.s3Port = s3Port;
    this.life = life;
    server.createContext("/", this::handle);
    server.start();
  }

  Map<String, String> options() {
    Map<String, String> options = new HashMap<>(RestServer.options(server.getAddress().getPort()));
    options.put("credential", "tarn:" + CLIENT_SECRET);
    // Keys that open nothing, so that no request goes looking for others.
    options.putAll(Minio.address(s3Port));
    options.putAll(Map.of("s3.access-key-id", "nobody", "s3.secret-access-key", "opens-nothing"));
    return options;
  }

  /** Every secret that was given out. */
  List<String> secrets() {
    return secrets;
  }

  /** Whether the text holds a token or access key that was revoked. */
  boolean usesRevoked(String text) {
    return revoked.stream().anyMatch(text::contains);
  }

  int refusedTokens() {
    return refusedTokens.get();
  }

  /** Adds this to the config of every table that is loaded from now on. */
  void configureTables(Map<String, String> config) {
    tableConfig = config;
  }

  /** Refuses the next request, and any that does not wait the second that it is told to. */
  void throttle() {
    throttleNext = true;
  }

  void revokeAll() {
    revoked.addAll(issued);
  }

  /** Lets the life of all tokens and keys so far run out, and then revokes them. */
  void expireAll() {
    ThreadUtils.sleepQuietly(life);
    revokeAll();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void handle(HttpExchange exchange) throws IOException {
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    String token =
        String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"))
            .replace("Bearer ", "");
    if (throttleNext) {
      throttleNext = false;
      throttledUntilMillis = System.currentTimeMillis() + 1000;
    }
    if (System.currentTimeMillis() < throttledUntilMillis) {
      exchange.getResponseHeaders().set("Retry-After", "1");
      reply(exchange, 429, Map.of("error", Map.of("message", "Slow down")));
    } else if (exchange.getRequestURI().getPath().endsWith("/oauth/tokens")) {
      issueToken(exchange, body);
    } else if (!accepts(exchange, token)) {
      refusedTokens.incrementAndGet();
      reply(exchange, 401, Map.of("error", Map.of("message", "Bad token " + token)));
    } else {
      try {
        forward(exchange, body);
      } catch (RuntimeException e) {
        reply(exchange, 500, Map.of("error", Map.of("message", e.toString())));
      }
    }
  }

  private boolean accepts(HttpExchange exchange, String token) {
    return tableConfig.containsKey("token") && exchange.getRequestMethod().equals("POST")
        ? token.equals(tableConfig.get("token"))
        : issued.contains(token) && !revoked.contains(token);
  }

  private void issueToken(HttpExchange exchange, String form) throws IOException {
    if (!form.contains("client_id=tarn&client_secret=" + CLIENT_SECRET + "&")) {
      reply(exchange, 401, Map.of("error", "invalid_client", "error_description", form));
      return;
    }
    String token = UUID.randomUUID().toString();
    secrets.add(token);
    issued.add(token);
    reply(
        exchange,
        200,
        Map.of("access_token", token, "token_type", "bearer", "expires_in", life.toSeconds()));
  }

  private void forward(HttpExchange exchange, String body) throws IOException {
    String path = exchange.getRequestURI().toString().replaceFirst("/credentials$", "");
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(catalog.options().get("uri") + path))
            .header("Content-Type", "application/json")
            .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> response =
        client.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (response.statusCode() >= 500) {
      throw new IllegalStateException(response.body());
    }
    JsonNode result = JSON.readTree(response.body());
    String location = result.path("metadata").path("location").asText();
    if (location.startsWith("s3")) {
      ((ObjectNode) result)
          .putPOJO("storage-credentials", List.of(vend(location)))
          .putPOJO("config", tableConfig);
    }
    reply(exchange, response.statusCode(), result.isMissingNode() ? null : result);
  }

  private Map<String, Object> vend(String location) {
    Credentials keys = minio.keysFor(location);
    long expiresAt = System.currentTimeMillis() + life.toMillis();
    issued.add(keys.accessKeyId());
    secrets.addAll(List.of(keys.secretAccessKey(), keys.sessionToken()));
    return Map.of(
        "prefix",
        location,
        "config",
        Map.of(
            "s3.access-key-id", keys.accessKeyId(),
            "s3.secret-access-key", keys.secretAccessKey(),
            "s3.session-token", keys.sessionToken(),
            "s3.session-token-expires-at-ms", String.valueOf(expiresAt)));
  }

  private static void reply(HttpExchange exchange, int status, Object body) throws IOException {
    try (exchange) {
      exchange.sendResponseHeaders(status, body == null ? -1 : 0);
      if (body != null) {
        exchange.getResponseBody().write(JSON.writeValueAsBytes(body));
      }
    }
  }
}
