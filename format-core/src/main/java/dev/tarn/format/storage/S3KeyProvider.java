package dev.tarn.format.storage;

import java.net.URI;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;

/** Hands {@link S3Keys} to the AWS SDK. */
public final class S3KeyProvider implements AwsCredentialsProvider {
  private final String source;

  /** The constructor that hadoop-aws looks for. */
  public S3KeyProvider(URI bucket, Configuration configuration) {
    this.source = configuration.get(S3Keys.SOURCE_SETTING);
  }

  @Override
  public AwsCredentials resolveCredentials() {
    Map<String, String> keys = S3Keys.current(source);
    String accessKey = keys.get(S3Options.ACCESS_KEY);
    String secretKey = keys.get(S3Options.SECRET_KEY);
    String token = keys.get(S3Options.SESSION_TOKEN);
    return token == null
        ? AwsBasicCredentials.create(accessKey, secretKey)
        : AwsSessionCredentials.create(accessKey, secretKey, token);
  }
}
