<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.octet</groupId>
    <artifactId>octet-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>octet</artifactId>
  <description>Quantizes ONNX models and runs them, in pure Java.</description>

  <dependencies>
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-cli</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
