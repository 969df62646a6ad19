package dev.tarn.format.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.catalog.Secrets;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Json;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Sends one request, once. Its errors quote no header, body or secret. */
record Http(Secrets secrets) {
  private static final Duration REPLY_TIMEOUT = Duration.ofMinutes(3);
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .connectTimeout(Duration.ofSeconds(30))
          .build();

  /** A server's answer. The body may hold credentials, so it is never printed whole. */
  static final class Reply {
    private final HttpResponse<byte[]> response;
    private final Secrets secrets;

    private Reply(HttpResponse<byte[]> response, Secrets secrets) {
      this.response = response;
      this.secrets = secrets;
    }

    int status() {
      return response.statusCode();
    }

    boolean isSuccess() {
      return status() / 100 == 2;
    }

    /** Whether the server, or a proxy before it, failed in a way that leaves the outcome open. */
    boolean isUnclear() {
      return status() >= 500 || status() == 408;
    }

    Optional<String> header(String name) {
      return response.headers().firstValue(name);
    }

    /** The body of a success; anything else is thrown. */
    JsonNode json() {
      return checked()
          .parsed()
          .orElseThrow(
              () ->
                  new TarnException(
                      ErrorCode.CATALOG_FAILURE,
                      "%s did not answer in JSON. Is the uri that of a REST catalog?"
                          .formatted(describe(response.request()))));
    }

    /** False for "not found" and true for a success; anything else is thrown. */
    boolean wasFound() {
      return status() != 404 && checked().isSuccess();
    }

    Reply checked() {
      if (!isSuccess()) {
        boolean mayHaveLanded = isUnclear() && !isRead(response.request());
        throw failure(mayHaveLanded ? ErrorCode.COMMIT_OUTCOME_UNKNOWN : ErrorCode.CATALOG_FAILURE);
      }
      return this;
    }

    /** The kind of failure in an error's body, such as "NoSuchTableException". */
    String errorType() {
      return parsed().map(body -> body.path("error").path("type").asText()).orElse("");
    }

    TarnException failure(ErrorCode code) {
      String reason =
          parsed()
              .map(
                  body ->
                      body.path("error").path("message").asText(body.path("error").asText())
                          + body.path("error_description").asText("").replaceFirst("^.", ": $0"))
              .orElse("no reason given");
      String advice =
          status() == 401 || status() == 403 ? " Check the catalog's credential or token." : "";
      return new TarnException(
          code,
          secrets.hideIn(
              "%s failed with status %d: %s.%s"
                  .formatted(describe(response.request()), status(), reason, advice)));
    }

    private Optional<JsonNode> parsed() {
      try {
        return Optional.of(Json.parse(new String(response.body(), UTF_8)))
            .filter(JsonNode::isObject);
      } catch (TarnException e) {
        return Optional.empty();
      }
    }
  }

  /** Fails with {@code COMMIT_OUTCOME_UNKNOWN} if a change may have reached the server. */
  Reply send(String method, String url, Map<String, String> headers, byte[] body) {
    HttpRequest request = build(method, url, headers, body);
    try {
      return new Reply(CLIENT.send(request, HttpResponse.BodyHandlers.ofByteArray()), secrets);
    } catch (IOException e) {
      boolean unsent = e instanceof ConnectException || e instanceof HttpConnectTimeoutException;
      throw noReply(request, unsent, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw noReply(request, false, e);
    }
  }

  static String encode(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Parameters as a query string or a form's body. */
  static String encode(Map<String, String> parameters) {
    return parameters.entrySet().stream()
        .map(entry -> encode(entry.getKey()) + "=" + encode(entry.getValue()))
        .collect(Collectors.joining("&"));
  }

  private HttpRequest build(String method, String url, Map<String, String> headers, byte[] body) {
    try {
      HttpRequest.Builder request =
          HttpRequest.newBuilder(URI.create(url))
              .timeout(REPLY_TIMEOUT)
              .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
      headers.forEach(request::setHeader);
      return request.build();
    } catch (IllegalArgumentException e) {
      throw new TarnException(
          ErrorCode.INVALID_ARGUMENT,
          secrets.hideIn(
              "The catalog's uri, which must start with http:// or https://, or one of its headers"
                  + " is not valid: "
                  + e.getMessage()));
    }
  }

  private TarnException noReply(HttpRequest request, boolean unsent, Exception cause) {
    boolean harmless = unsent || isRead(request);
    return new TarnException(
        harmless ? ErrorCode.CATALOG_FAILURE : ErrorCode.COMMIT_OUTCOME_UNKNOWN,
        secrets.hideIn("%s got no answer: %s".formatted(describe(request), cause)),
        secrets.safeCause(cause));
  }

  private static boolean isRead(HttpRequest request) {
    return request.method().equals("GET");
  }

  private static String describe(HttpRequest request) {
    URI uri = request.uri();
    String port = uri.getPort() < 0 ? "" : ":" + uri.getPort();
    return "%s %s://%s%s%s"
        .formatted(request.method(), uri.getScheme(), uri.getHost(), port, uri.getRawPath());
  }
}
