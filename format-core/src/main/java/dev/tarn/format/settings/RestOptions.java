package dev.tarn.format.settings;

/** The options of a catalog of type {@code rest}. The server may add to them or override them. */
public final class RestOptions {
  /** How requests prove who sends them. */
  public enum Authentication {
    NONE,
    OAUTH2
  }

  public static final Setting<Authentication> AUTHENTICATION =
      Setting.choice(
          "rest.auth.type",
          Authentication.class,
          Authentication.OAUTH2,
          "With oauth2, the token or credential is used if there is one.");

  public static final Setting<String> TOKEN =
      Setting.text("token", null, "A bearer token, sent as it is.");

  public static final Setting<String> CREDENTIAL =
      Setting.text(
          "credential",
          null,
          "An OAuth2 client's id and secret, joined by a colon. Tokens are fetched and renewed.");

  public static final Setting<String> TOKEN_SERVER =
      Setting.text(
          "oauth2-server-uri", null, "Where tokens come from; unless set, the catalog server.");

  public static final Setting<String> SCOPE =
      Setting.text("scope", "catalog", "The OAuth2 scope to ask for.");

  public static final Setting<String> AUDIENCE =
      Setting.text("audience", null, "The OAuth2 audience to ask for.");

  public static final Setting<String> RESOURCE =
      Setting.text("resource", null, "The OAuth2 resource to ask for.");

  public static final Setting<String> PREFIX =
      Setting.text("prefix", "", "What follows /v1/ in each path; usually the server sets it.");

  public static final Setting<String> NAMESPACE_SEPARATOR =
      Setting.text(
          "namespace-separator", "%1F", "What joins a namespace's levels in a path, URL-encoded.");

  public static final Setting<Integer> PAGE_SIZE =
      Setting.integer(
          "rest-page-size", null, 1, Integer.MAX_VALUE, "How many names to list in one request.");

  private RestOptions() {}
}
