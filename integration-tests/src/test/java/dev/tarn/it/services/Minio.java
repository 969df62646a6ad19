package dev.tarn.it.services;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;

/** An S3 server with one bucket. */
public final class Minio extends Server {
  public static final String SECRET_KEY = "minio-secret-4f7c1a";

  private static final String ACCESS_KEY = "tarn-tests";
  private static final String BUCKET = "lake";

  Minio() throws IOException, InterruptedException {
    try (S3Client s3 = configured(S3Client.builder().forcePathStyle(true))) {
      start(
          List.of(
              program("minio").toString(),
              "server",
              "--address",
              HOST + ":" + port,
              "--certs-dir",
              "certs",
              "data"),
          Map.of(
              "MINIO_ROOT_USER",
              ACCESS_KEY,
              "MINIO_ROOT_PASSWORD",
              SECRET_KEY,
              "MINIO_BROWSER",
              "off",
              "MINIO_UPDATE",
              "off"),
          () -> s3.createBucket(request -> request.bucket(BUCKET)));
    }
  }

  /** A new folder in the bucket. */
  public String newFolder(String scheme) {
    return "%s://%s/%s".formatted(scheme, BUCKET, UUID.randomUUID());
  }

  /** The catalog options that say where the server is, when it is reached through {@code via}. */
  public static Map<String, String> address(int via) {
    return Map.of(
        "s3.endpoint",
        "http://" + HOST + ":" + via,
        "s3.path-style-access",
        "true",
        "s3.cross-region-access-enabled",
        "false",
        "client.region",
        Region.US_EAST_1.id());
  }

  /** The address, the administrator's keys and a new warehouse, as catalog options. */
  public Map<String, String> options(int via) {
    Map<String, String> options = new HashMap<>(address(via));
    options.put("s3.access-key-id", ACCESS_KEY);
    options.put("s3.secret-access-key", SECRET_KEY);
    options.put("warehouse", newFolder("s3"));
    return options;
  }

  public Map<String, String> options() {
    return options(port);
  }

  /** Temporary keys that open only one folder. */
  public Credentials keysFor(String folder) {
    String policy =
        """
        {"Version": "2012-10-17", "Statement": [
          {"Effect": "Allow", "Action": ["s3:*"], "Resource": ["arn:aws:s3:::%s/*"]}]}\
        """
            .formatted(folder.substring(folder.indexOf(BUCKET)));
    try (StsClient tokens = configured(StsClient.builder())) {
      return tokens
          .assumeRole(
              request ->
                  request.roleArn("arn:any:any:any:any:any").roleSessionName("test").policy(policy))
          .credentials();
    }
  }

  private <C> C configured(AwsClientBuilder<?, C> builder) {
    builder.region(Region.US_EAST_1);
    builder.endpointOverride(URI.create("http://" + HOST + ":" + port));
    builder.credentialsProvider(
        StaticCredentialsProvider.create(AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY)));
    return builder.build();
  }
}
