<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.octet</groupId>
    <artifactId>octet-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>octet</artifactId>
  <name>Octet</name>
  <description>Quantizes ONNX models and runs them, in pure Java.</description>

  <properties>
    <shaded>dev.octet.internal.shaded</shaded>
    <all.sources>${project.build.directory}/all-sources</all.sources>
    <!-- What reads, opens and runs a model. Merging the rest would add to the JAR and save little. -->
    <starting.classes>dev/octet/(onnx/|internal/(onnx|file|ir|tensor|normalize|rewrite|plan|op|kernel|parallel)/.*)?[^/]*</starting.classes>
  </properties>

  <dependencies>
    <!-- Optional, so that modules built beside this one see the JAR alone, as users do. -->
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-cli</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-vector-kernels</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <!-- This scope keeps it out of the JAR. -->
    <dependency>
      <groupId>dev.octet</groupId>
      <artifactId>octet-build-steps</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>octet</finalName>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.7.3</version>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
            <configuration>
              <!-- The POM that is installed is also inside the JAR, where install-file finds it. -->
              <outputDirectory>${project.build.outputDirectory}/META-INF/maven/dev.octet/octet</outputDirectory>
              <flattenedPomFilename>pom.xml</flattenedPomFilename>
              <pomElements>
                <name>resolve</name>
                <description>resolve</description>
                <dependencies>remove</dependencies>
                <repositories>remove</repositories>
                <profiles>remove</profiles>
              </pomElements>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <!-- Sources and Javadoc come after the package phase, so that ./octet does not wait for them. -->
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <executions>
          <execution>
            <id>gather-sources</id>
            <phase>post-integration-test</phase>
            <goals>
              <goal>copy-resources</goal>
            </goals>
            <configuration>
              <outputDirectory>${all.sources}</outputDirectory>
              <resources>
                <resource><directory>../core/src/main/java</directory></resource>
                <resource><directory>../vector-kernels/src/main/java</directory></resource>
                <resource><directory>../onnx-io/src/main/java</directory></resource>
                <resource><directory>../data-io/src/main/java</directory></resource>
                <resource><directory>../cli/src/main/java</directory></resource>
              </resources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- Otherwise a second build would shade the last one's classes again. -->
          <forceCreation>true</forceCreation>
          <archive>
            <addMavenDescriptor>false</addMavenDescriptor>
            <manifest>
              <addDefaultEntries>false</addDefaultEntries>
            </manifest>
          </archive>
        </configuration>
        <executions>
          <execution>
            <id>sources</id>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <classifier>sources</classifier>
              <classesDirectory>${all.sources}</classesDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
            <configuration>
              <sourcepath>${all.sources}</sourcepath>
              <sourceFileExcludes>
                <sourceFileExclude>**/internal/**</sourceFileExclude>
              </sourceFileExcludes>
              <legacyMode>true</legacyMode>
              <doclint>all,-missing</doclint>
              <detectOfflineLinks>false</detectOfflineLinks>
              <notimestamp>true</notimestamp>
              <quiet>true</quiet>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.1</version>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <!-- Keeps all of Octet, by the first filter, and of the libraries only what it reaches. -->
              <minimizeJar>true</minimizeJar>
              <artifactSet>
                <excludes>
                  <exclude>com.google.errorprone:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>dev.octet:*</artifact>
                  <includes>
                    <include>**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <!-- Service files would put our JPEG reader in the place of the host's. -->
                    <exclude>META-INF/services/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/maven/*.*.*/**</exclude>
                    <exclude>META-INF/maven/org.*/**</exclude>
                    <exclude>META-INF/maven/dev.octet/octet-*/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>module-info.class</exclude>
                    <exclude>**/*.proto</exclude>
                    <exclude>com/twelvemonkeys/**/*.properties</exclude>
                    <exclude>profiles/**</exclude>
                    <!-- 600 KB that only reflection on messages loads; Octet just parses and writes them. -->
                    <exclude>com/google/protobuf/DescriptorProtos$*.class</exclude>
                  </excludes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.google.protobuf</pattern>
                  <shadedPattern>${shaded}.protobuf</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.google.gson</pattern>
                  <shadedPattern>${shaded}.gson</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.twelvemonkeys</pattern>
                  <shadedPattern>${shaded}.twelvemonkeys</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>org.snakeyaml</pattern>
                  <shadedPattern>${shaded}.snakeyaml</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>${shaded}.picocli</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.octet.internal.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Title>Octet</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <!-- Lets the program load the vector module itself, so java -jar needs no flag. -->
                    <Add-Exports>java.base/jdk.internal.module</Add-Exports>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/LICENSE</resource>
                  <file>${project.basedir}/../LICENSE</file>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>module-info.class</resource>
                  <file>${project.build.directory}/module/module-info.class</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <!-- It follows the shade plugin, whose JAR it changes in the same phase. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <executions>
          <!-- The compiler plugin cannot describe one Java module whose packages come from several Maven modules. -->
          <execution>
            <id>module-info</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/javac</executable>
              <commandlineArgs>--release ${maven.compiler.release} --module-version ${project.version} --patch-module dev.octet=%classpath -d target/module src/main/module/module-info.java</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>merge-lambdas</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/java</executable>
              <classpathScope>test</classpathScope>
              <arguments>
                <argument>-cp</argument>
                <classpath/>
                <argument>dev.octet.build.MergeLambdas</argument>
                <argument>target/octet.jar</argument>
                <argument>${starting.classes}</argument>
              </arguments>
            </configuration>
          </execution>
        </executions>
      </plugin>

      <!-- The tests here are of the finished JAR. -->
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
