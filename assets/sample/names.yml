# Words for the slots, separated by white space.
masculine: >
  Aaron Abdul Adam Ahmed Akira Alan Albert Alejandro Amir Anders Andrew Anton Arjun Arthur Ben Bill
  Bjorn Bob Boris Brian Bruno Carlos Charles Chinedu Colin Connor Daniel David Dennis Diego Dmitri
  Edward Emeka Emil Eric Ethan Farid Felix Fernando Frank Gareth George Giorgio Greg Hamza Hans
  Harry Hassan Henry Hiroshi Hugo Ian Ibrahim Igor Isaac Ivan Jack Jacob James Javier Joe John Jorge
  José Karim Kenji Kevin Kofi Kwame Lars Leo Liam Lucas Luis Malik Marco Mark Martin Mateo Matthew
  Mehmet Michael Mike Mohammed Nathan Nikolai Oliver Omar Owen Pablo Patrick Paul Pedro Peter Pierre
  Rafael Rahul Raj Ravi Richard Robert Ryan Samuel Sanjay Sean Sergei Simon Stefan Steve Takeshi
  Tariq Thomas Tim Tom Tomasz Vikram Walter William Zoltan
feminine: >
  Abigail Adaeze Agnes Aisha Alice Amara Amina Amy Ana Anita Anjali Anna Barbara Beatriz Bianca
  Camille Carmen Caroline Catherine Chiara Chloe Claire Clara Daniela Deepa Diana Dorothy Elena Elif
  Elizabeth Ella Emily Emma Esther Eva Farah Fatima Fiona Freya Gabriela Grace Greta Hannah Ingrid
  Irina Isabel Jane Jasmine Jennifer Jessica Joanna Julia Karen Kate Keiko Lakshmi Laura Leila Linda
  Lisa Lucy Lucía Margaret Maria Mariam Mary Maya Megan Mei Mia Miriam Monica Nadia Naomi Natasha
  Ngozi Nina Nora Olga Olivia Paula Petra Priya Rachel Rebecca Rosa Ruth Sakura Sally Salma Sandra
  Sarah Shreya Sofia Sophie Sunita Susan Svetlana Tanya Teresa Ursula Valentina Vera Wendy Yasmin
  Yoko Zainab Zara Zoë
ambiguous: >
  Alex Ari Ashby Avery Ayo Bao Blair Bolaji Casey Charlie Chris Dana Deniz Drew Eun Farai Gurpreet
  Harper Hikaru Ilkay Jamie Jesse Jiho Jordan Kai Kamalei Kim Kiran Lee Lerato Lindiwe Minh Morgan
  Nergui Nima Oyelaran Pat Pemba Quinn Remy Riley Robin Rowan Sam Sasha Shay Sipho Tayo Taylor
  Tendai Tenzin Thanh Toni Vesna Wei Xiaoyu Yael Yuki Zhen
surnames: >
  Abara Adeyemi Ahmadi Alvarez Andersson Baker Banerjee Becker Bianchi Brennan Brown Campbell Carter
  Castillo Chaudhry Chen Clarke Cohen Costa Davies Demir Diallo Dubois Duarte Eriksen Evans Fischer
  Fitzgerald Flores Fontaine Garcia Goldberg Gupta Haddad Hall Hansen Harris Hoang Horvath Hughes
  Iyer Jansen Johnson Jones Kaplan Kariuki Kaya Keller Khan Kowalski Kruger Larsen Lindqvist Liu
  Lopez MacLeod Mahlangu Marino Mensah Miller Molina Moreau Morris Murphy Müller Nakamura Nasser
  Nguyen Novak O'Brien Okafor Oliveira Ortiz Osei Park Patel Pereira Petrov Popescu Rahman Ramirez
  Reyes Roberts Rossi Santos Sato Schmidt Sharma Silva Singh Smith Sokolov Sullivan Suzuki Tanaka
  Thompson Torres Tran Turner Vargas Virtanen Walker Walsh Wang Weber Whitfield Williams Wilson
  Wright Yamamoto Yilmaz Young Zhang
brands: >
  Acme Aldermere Altura Arbex Bluepeak Borealis Brightwell Calyx Castellan Cindral Corvane Crestline
  Dalmore Dynaq Eastgate Elmworth Everlane Fennick Ferrox Galvex Granby Halcyon Helix Ironwood
  Juniper Kestrel Kovatek Lumora Marlowe Meridian Nexa Northwind Oakhurst Optiva Orbis Pellam
  Pinnacle Quantix Redfern Rivona Sablex Solvane Stratos Talbot Trellis Umbral Vantor Veridia
  Westbrook Zentra
company_endings: >
  Inc. Ltd. Corp. LLC Group Holdings Industries Systems Technologies Corporation International
  Enterprises Partners Global
institution_scopes: >
  National International European African Pacific Federal Royal Central Western Southern Eastern
  Atlantic Metropolitan Regional Canadian Nordic Coastal Independent United
institution_fields: >
  Health Transport Energy Housing Research Trade Safety Education Heritage Forestry Standards
  Development Science Maritime Labour Planning Consumer Wildlife Aviation
institution_kinds: >
  Agency Association Board Bureau Commission Council Federation Foundation Institute Office
  Organization Society Trust Union Network Alliance
places: >
  Accra Adelaide Amsterdam Ankara Athens Atlanta Auckland Bangkok Barcelona Beirut Bergen Berlin
  Bogotá Boston Bristol Budapest Cairo Calgary Cardiff Chennai Chicago Dakar Delhi Denver Dublin
  Durban Edinburgh Geneva Glasgow Hamburg Hanoi Helsinki Houston Istanbul Jakarta Karachi Kraków
  Kyoto Lagos Leeds Lima Lisbon London Lyon Madrid Manila Melbourne Milan Montreal Mumbai Nairobi
  Naples Osaka Oslo Paris Porto Prague Quito Riga Seattle Seoul Shanghai Toronto Tunis Valencia
  Vienna Zurich
