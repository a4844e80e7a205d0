<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.headgate</groupId>
    <artifactId>headgate-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>headgate-bom</artifactId>
  <packaging>pom</packaging>
  <description>The versions of Headgate's artifacts.</description>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-annotations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-redis-sync</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-servlet-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-jaxrs-adapter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-processor</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-spring-boot-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-admin</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.headgate</groupId>
        <artifactId>headgate-server</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <plugins>
      <!-- Published without its parent, whose versions of other libraries must not reach an application. -->
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>flatten-maven-plugin</artifactId>
        <version>1.10.1</version>
        <configuration>
          <outputDirectory>${project.build.directory}</outputDirectory>
          <updatePomFile>true</updatePomFile>
          <pomElements>
            <description>keep</description>
            <dependencyManagement>interpolate</dependencyManagement>
            <dependencies>remove</dependencies>
          </pomElements>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>flatten</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
