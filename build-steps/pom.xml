<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.octet</groupId>
    <artifactId>octet-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>octet-build-steps</artifactId>
  <description>The steps of the build that rewrite bytecode. They are not shipped.</description>

  <dependencies>
    <dependency>
      <groupId>org.ow2.asm</groupId>
      <artifactId>asm-commons</artifactId>
      <version>9.8</version>
    </dependency>
  </dependencies>
</project>
