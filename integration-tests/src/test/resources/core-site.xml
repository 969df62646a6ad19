<?xml version="1.0" encoding="UTF-8"?>
<configuration>
  <!-- Without keys of its own a test must fail, not go looking for this machine's. -->
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider</value>
  </property>
</configuration>
