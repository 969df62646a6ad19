package dev.tarn.format.catalog.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import dev.tarn.format.schema.Json;
import dev.tarn.format.settings.RestOptions;
import dev.tarn.format.settings.RestOptions.Authentication;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The bearer token of a catalog: the user's own, or one fetched with client credentials. */
final class OAuth2 {
  /** A token is renewed when this much of its life is over. */
  private static final double USABLE_SHARE = 0.8;

  private final Http http;
  private final Map<String, String> options;
  private final String tokenUrl;
  private final @Nullable String credential;
  private @Nullable String token;
  private long renewAtMillis = Long.MAX_VALUE;

  OAuth2(Http http, Map<String, String> options, String defaultTokenUrl) {
    boolean enabled = RestOptions.AUTHENTICATION.from(options) == Authentication.OAUTH2;
    this.http = http;
    this.options = options;
    this.tokenUrl = RestOptions.TOKEN_SERVER.findIn(options).orElse(defaultTokenUrl);
    this.credential = RestOptions.CREDENTIAL.findIn(options).filter(any -> enabled).orElse(null);
    this.token = RestOptions.TOKEN.findIn(options).filter(any -> enabled).orElse(null);
  }

  synchronized Optional<String> token() {
    if (credential != null && (token == null || System.currentTimeMillis() >= renewAtMillis)) {
      fetch(credential);
    }
    return Optional.ofNullable(token);
  }

  /** Gives up a token that the server refused, and tells whether another can be had. */
  synchronized boolean reject(String refused) {
    if (credential != null && refused.equals(token)) {
      token = null;
    }
    return credential != null;
  }

  private void fetch(String idAndSecret) {
    Map<String, String> form = new LinkedHashMap<>();
    int colon = idAndSecret.indexOf(':');
    form.put("grant_type", "client_credentials");
    if (colon >= 0) {
      form.put("client_id", idAndSecret.substring(0, colon).strip());
    }
    form.put("client_secret", idAndSecret.substring(colon + 1).strip());
    form.put("scope", RestOptions.SCOPE.from(options));
    Stream.of(RestOptions.AUDIENCE, RestOptions.RESOURCE)
        .forEach(
            option -> option.findIn(options).ifPresent(value -> form.put(option.name(), value)));
    Map<String, String> headers = new LinkedHashMap<>(RestClient.userHeaders(options));
    headers.put("Content-Type", "application/x-www-form-urlencoded");
    long askedAtMillis = System.currentTimeMillis();
    JsonNode reply;
    try {
      reply = http.send("POST", tokenUrl, headers, Http.encode(form).getBytes(UTF_8)).json();
    } catch (TarnException e) {
      // Whatever became of this request, the one that needed the token was not sent.
      throw new TarnException(
          ErrorCode.CATALOG_FAILURE, "Cannot get an OAuth2 token. " + e.getMessage(), e);
    }
    token = Json.string(reply, "access_token");
    http.secrets().add(token);
    long lifeSeconds = reply.path("expires_in").asLong();
    renewAtMillis =
        lifeSeconds > 0
            ? askedAtMillis + (long) (lifeSeconds * 1000 * USABLE_SHARE)
            : Long.MAX_VALUE;
  }
}
