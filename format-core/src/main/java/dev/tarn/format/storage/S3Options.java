package dev.tarn.format.storage;

import dev.tarn.format.error.ErrorCode;
import dev.tarn.format.error.TarnException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Translates Iceberg's {@code s3.*} catalog options into the settings of hadoop-aws. */
public final class S3Options {
  public static final String ACCESS_KEY = "s3.access-key-id";
  public static final String SECRET_KEY = "s3.secret-access-key";
  public static final String SESSION_TOKEN = "s3.session-token";

  static final String PROVIDER = "fs.s3a.aws.credentials.provider";

  private static final String ACCESS_POINTS = "s3.access-points.";
  private static final Pattern WORD_START = Pattern.compile("(?:^|-)([a-z])");
  private static final Map<String, String> RENAMED =
      Map.ofEntries(
          Map.entry(ACCESS_KEY, "fs.s3a.access.key"),
          Map.entry(SECRET_KEY, "fs.s3a.secret.key"),
          Map.entry(SESSION_TOKEN, "fs.s3a.session.token"),
          Map.entry("s3.endpoint", "fs.s3a.endpoint"),
          Map.entry("s3.path-style-access", "fs.s3a.path.style.access"),
          Map.entry("s3.region", "fs.s3a.endpoint.region"),
          Map.entry("client.region", "fs.s3a.endpoint.region"),
          Map.entry("s3.cross-region-access-enabled", "fs.s3a.cross.region.access.enabled"),
          Map.entry("s3.sse.key", "fs.s3a.encryption.key"),
          Map.entry("s3.write.storage-class", "fs.s3a.create.storage.class"),
          Map.entry("s3.multipart.part-size-bytes", "fs.s3a.multipart.size"),
          Map.entry("s3.staging-dir", "fs.s3a.buffer.dir"));

  private static final Map<String, String> ENCRYPTION =
      Map.of(
          "none", "", "s3", "AES256", "kms", "SSE-KMS", "dsse-kms", "DSSE-KMS", "custom", "SSE-C");

  private S3Options() {}

  /** The Hadoop settings that mean the same as these options. */
  public static Map<String, String> toHadoop(Map<String, String> options) {
    if (options.getOrDefault("s3.delete-enabled", "").strip().equalsIgnoreCase("false")) {
      throw new TarnException(
          ErrorCode.UNSUPPORTED,
          """
          Tarn cannot honour s3.delete-enabled=false: it would delete files that you mean to \
          keep. Remove the option, and protect tables with their property gc.enabled=false.\
          """);
    }
    Map<String, String> settings = new HashMap<>();
    new TreeMap<>(options)
        .forEach(
            (key, value) -> {
              String renamed = RENAMED.get(key);
              if (renamed != null) {
                settings.put(renamed, value.strip());
              } else if (key.startsWith(ACCESS_POINTS)) {
                String bucket = key.substring(ACCESS_POINTS.length());
                settings.put("fs.s3a.bucket." + bucket + ".accesspoint.arn", value.strip());
              }
            });
    String acl = options.get("s3.acl");
    if (acl != null) {
      // What S3 calls public-read, hadoop-aws calls PublicRead.
      settings.put(
          "fs.s3a.acl.default",
          WORD_START
              .matcher(acl.strip())
              .replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT)));
    }
    String encryption = options.get("s3.sse.type");
    if (encryption != null) {
      // An unknown type is passed on for hadoop-aws to refuse.
      settings.put(
          "fs.s3a.encryption.algorithm",
          ENCRYPTION.getOrDefault(encryption.strip().toLowerCase(Locale.ROOT), encryption));
    }
    if (options.containsKey(ACCESS_KEY)) {
      // Keys that were given must be used, whichever providers the session lists.
      settings.put(
          PROVIDER,
          options.containsKey(SESSION_TOKEN)
              ? "org.apache.hadoop.fs.s3a.TemporaryAWSCredentialsProvider"
              : "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider");
    }
    return settings;
  }
}
